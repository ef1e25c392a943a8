// The entry point of our isolated world, in every frame.
import { pageApi } from './api.ts';
import { withinSizeLimit } from './dom/size.ts';
import { noteHomeAtFirstAction } from './home.ts';
import { startGuardingPresses } from './pointer.ts';
import { startRecording } from './record/api.ts';
import { startWatching } from './watch.ts';

if (!Object.hasOwn(globalThis, 'webmcp')) {
  Object.assign(globalThis, { webmcp: withinSizeLimit(pageApi) });
  startWatching();
  startGuardingPresses();
  noteHomeAtFirstAction();
  startRecording();
}
