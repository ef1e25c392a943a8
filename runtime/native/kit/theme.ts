/** The colours and type of the built-in components, for an app's own elements to match. */
export const theme = {
  background: '#0d1321',
  surface: '#161e31',
  border: '#2e3a56',
  text: '#e8edf7',
  muted: '#93a1bd',
  accent: '#4f63e8',
  selection: '#35468f',
  font: '14px Arial, Helvetica, sans-serif',
  boldFont: 'bold 14px Arial, Helvetica, sans-serif',
  titleFont: 'bold 18px Arial, Helvetica, sans-serif',
} as const;
