// Important rules of a shadow root outrank the page's, so the page cannot hide, move or restyle the host.
export const STYLE = `
:host { all: initial !important; display: contents !important; }
:host::before, :host::after { content: none !important; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
.layer {
  position: fixed; inset: 0; width: auto; height: auto; margin: 0; padding: 0; border: 0; overflow: visible;
  background: none; pointer-events: none; direction: ltr; color-scheme: dark; user-select: none; color: #eef0f6;
  font: 13px/1.4 system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif; -webkit-font-smoothing: antialiased;
}
.layer.pointing { pointer-events: auto; cursor: crosshair; }
.outline {
  position: absolute; border: 2px solid #7c8cff; border-radius: 5px; background: #7c8cff26; box-shadow: 0 0 0 1px #fff;
}
.card {
  position: absolute; width: 424px; max-width: calc(100% - 8px); pointer-events: auto; cursor: default;
  background: #181a23; border: 1px solid #ffffff24; border-radius: 14px;
  box-shadow: 0 12px 32px #0000004d, 0 2px 6px #00000033;
}
.panel { padding: 12px 14px 11px; border-bottom: 1px solid #ffffff17; display: grid; gap: 8px; }
.panel > * { min-width: 0; }
.hint { margin: 0; color: #aab0c4; overflow-wrap: anywhere; }
.hint.problem { color: #ffc482; }
.steps { margin: 0; padding: 0; list-style: none; display: grid; gap: 5px; }
.steps li { display: flex; gap: 6px; align-items: baseline; min-width: 0; white-space: nowrap; }
.number { flex: none; min-width: 16px; color: #8a91a8; font-size: 11px; font-variant-numeric: tabular-nums; }
.verb { flex: none; font-weight: 600; }
.rest { color: #c3c8d9; overflow: hidden; text-overflow: ellipsis; }
.chips { display: flex; flex-wrap: wrap; gap: 5px; }
.chips span {
  max-width: 100%; padding: 2px 9px; border-radius: 99px; background: #7c8cff2b; color: #ccd3ff; font-size: 12px;
  white-space: nowrap; overflow: hidden; text-overflow: ellipsis;
}
.chips.learned span { background: #3ecf8e24; color: #8fe8bf; }
.bar { display: flex; align-items: center; gap: 5px; padding: 8px 8px 8px 4px; cursor: grab; touch-action: none; }
.status { flex: 1; min-width: 0; font-weight: 600; white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }
.status::before {
  content: ''; display: inline-block; width: 8px; height: 8px; margin-right: 7px; border-radius: 50%; background: #7c8cff;
}
.recording .status::before { background: #ff5a65; animation: pulse 1.4s ease-in-out infinite; }
button {
  flex: none; display: flex; align-items: center; justify-content: center; gap: 6px; height: 30px; padding: 0 11px;
  border: 0; border-radius: 8px; background: #ffffff14; color: inherit; font: inherit; font-weight: 550; cursor: pointer;
}
button:hover { background: #ffffff29; }
button:focus-visible { outline: 2px solid #a9b4ff; outline-offset: 1px; }
button[aria-pressed='true'] { background: #5563de; }
button.main { background: #d9303e; color: #fff; }
button.main:hover { background: #e8424f; }
button.main::before { content: ''; width: 9px; height: 9px; border-radius: 50%; background: currentColor; }
.recording button.main::before { border-radius: 2px; }
button.icon { width: 24px; padding: 0; background: none; color: #8a91a8; }
button.icon:hover { color: #eef0f6; }
.grip { cursor: grab; }
.grip::before {
  content: ''; width: 10px; height: 15px;
  background: radial-gradient(circle, currentColor 1.2px, transparent 1.6px) 0 0 / 5px 5px;
}
.fold::before {
  content: ''; width: 6px; height: 6px; border: solid currentColor; border-width: 0 1.5px 1.5px 0;
  transform: translateY(-2px) rotate(45deg);
}
.fold[aria-expanded='false']::before { transform: translateY(2px) rotate(225deg); }
@keyframes pulse { 50% { opacity: 0.35; } }
@media (prefers-reduced-motion: reduce) { .recording .status::before { animation: none; } }
@media print { .layer { display: none; } }
`;
