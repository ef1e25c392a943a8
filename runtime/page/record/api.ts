import { pageTexts } from '../overview.ts';
import { filledSearches } from '../targets/searches.ts';
import { listen, onMutations } from '../watch.ts';
import { leaveCalendar } from './calendar.ts';
import { endEdit, listenToFields } from './editing.ts';
import { type FinalView, RECORD_BINDING } from './events.ts';
import { listenToGestures } from './gestures.ts';
import { finalView } from './lists.ts';
import { isRecording, reportMessages, send } from './report.ts';

/** Toasts come and go, so the page's messages are looked at soon after each change. */
const MESSAGE_DELAY_MS = 150;

let isListening = false;

function watchMessages(): void {
  let isDue = false;
  const lookSoon = (): void => {
    if (isDue || !isRecording()) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      reportMessages();
    }, MESSAGE_DELAY_MS);
  };
  onMutations(lookSoon);
  listen('load', lookSoon);
}

/** Does nothing unless Node is recording. It runs as each document starts, before any input can arrive. */
export function startRecording(): void {
  if (isListening || !isRecording()) return;
  isListening = true;
  listenToGestures();
  listenToFields();
  watchMessages();
  listen('submit', () => isRecording() && send({ event: 'submit', texts: pageTexts() }));
}

export const recordApi = {
  startRecording,

  stopRecording: (): boolean => Reflect.deleteProperty(globalThis, RECORD_BINDING),

  /** Reports what is still held back, and describes the page. */
  finalView(wanted: string[]): FinalView {
    leaveCalendar();
    endEdit();
    reportMessages();
    return { ...finalView(wanted), isUnfiltered: !filledSearches().length };
  },
};
