// A generated server whose browser, connection and app can all be broken from outside.
import { afterAll, beforeAll } from 'vitest';
import { Session } from '../../runtime/browser/session.ts';
import { startBrowser } from '../support/browser.ts';
import type { Mcp } from '../support/mcp.ts';
import { useClassroom } from '../support/teach.ts';
import { type Desk, startDesk, type Way } from './desk.ts';
import { startWire } from './wire.ts';

export function useStage(ways: Way[]) {
  const room = useClassroom();
  let control: Session;
  const stage = {
    room,
    desk: undefined as unknown as Desk,
    wire: undefined as unknown as Awaited<ReturnType<typeof startWire>>,
    server: undefined as unknown as Mcp & { path: string },

    /** The tabs that show the app. */
    async tabs() {
      const { targetInfos } = await control.send('Target.getTargets');
      return targetInfos.filter(({ type, url }) => type === 'page' && url.startsWith(stage.desk.url));
    },

    /** Sends a command to each of those tabs, without waiting for the page. */
    async tell(method: 'Page.crash' | 'Runtime.evaluate', expression = '') {
      for (const { targetId } of await stage.tabs()) {
        const attached = await control.send('Target.attachToTarget', { targetId, flatten: true }).catch(() => {});
        if (!attached) continue;
        const leave = () => control.tell('Target.detachFromTarget', attached);
        control.child(attached.sessionId).send(method, { expression }).then(leave, leave);
      }
    },

    async closeTabs() {
      for (const { targetId } of await stage.tabs()) control.tell('Target.closeTarget', { targetId });
    },

    /** Kills the browser, and puts another behind the same address. */
    async killBrowser() {
      process.kill(room.browser.pid, 'SIGKILL');
      room.browser = await startBrowser();
      control = await Session.connect(room.browser.socketUrl);
    },
  };
  beforeAll(async () => {
    stage.desk = await startDesk();
    stage.wire = await startWire(() => room.browser.url);
    for (const way of ways) await room.teach('desk', stage.desk.lesson(way));
    stage.server = await room.serve('desk', { CHROME_CDP_URL: stage.wire.url });
    control = await Session.connect(room.browser.socketUrl);
    await stage.closeTabs();
  }, 300_000);
  afterAll(() => {
    stage.wire.close();
    stage.desk.close();
  });
  return stage;
}
