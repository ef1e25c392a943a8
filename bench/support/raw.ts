// The floor: real input over bare CDP, with known selectors, no checks and no MCP.
import { Session } from '../../runtime/browser/session.ts';
import { valueOrThrow } from '../../runtime/operations/run-script.ts';
import type { Point } from '../../runtime/page/pointer.ts';
import { startBrowser } from '../../tests/support/browser.ts';

export const RAW_CDP = 'Raw CDP, the floor';

export interface RawPage {
  open(url: string): Promise<void>;
  /** Each of these waits for its element. With `loads`, a click also waits for the page that it leads to. */
  click(selector: string, loads?: boolean): Promise<void>;
  /** A selector may go on inside a frame after ` >> `. */
  fill(texts: Record<string, string>): Promise<void>;
  waitFor(selector: string): Promise<void>;
  close(): Promise<void>;
}

/** Runs in the page. Fills the fields, and gives the middle of the element to press. */
async function prepare(texts: Record<string, string>, pressed?: string): Promise<Point | undefined> {
  async function find(path: string): Promise<HTMLInputElement> {
    for (;;) {
      const [outer = '', inner] = path.split(' >> ');
      const element = document.querySelector(outer);
      const found = inner ? (element as HTMLIFrameElement | null)?.contentDocument?.querySelector(inner) : element;
      if (found) return found as HTMLInputElement;
      await new Promise((resume) => setTimeout(resume));
    }
  }
  for (const [selector, text] of Object.entries(texts)) {
    const field = await find(selector);
    field.focus();
    field.select();
    field.ownerDocument.execCommand('insertText', false, text);
  }
  if (!pressed) return undefined;
  const element = await find(pressed);
  for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  element.scrollIntoView({ block: 'nearest' });
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function startRawPage(): Promise<RawPage> {
  const browser = await startBrowser();
  const root = await Session.connect(browser.socketUrl);
  const { targetId } = await root.send('Target.createTarget', { url: 'about:blank' });
  const page = root.child((await root.send('Target.attachToTarget', { targetId, flatten: true })).sessionId);
  await page.send('Page.enable');
  page.on('Page.javascriptDialogOpening', () => page.tell('Page.handleJavaScriptDialog', { accept: true }));

  const nextDocument = (): Promise<void> =>
    new Promise((resolve) => {
      const stop = page.on('Page.domContentEventFired', () => (stop(), resolve()));
    });
  async function inPage(...args: Parameters<typeof prepare>): Promise<Point> {
    const expression = `(${prepare.toString()})(...${JSON.stringify(args)})`;
    return valueOrThrow(
      await page.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true }),
    ) as Point;
  }
  return {
    async open(url) {
      await Promise.all([nextDocument(), page.send('Page.navigate', { url })]);
    },
    async click(selector, loads) {
      const press = { ...(await inPage({}, selector)), button: 'left', clickCount: 1 } as const;
      const types = ['mousePressed', 'mouseReleased'] as const;
      await Promise.all([
        loads && nextDocument(),
        ...types.map((type) => page.send('Input.dispatchMouseEvent', { type, ...press })),
      ]);
    },
    async fill(texts) {
      await inPage(texts);
    },
    async waitFor(selector) {
      await inPage({}, selector);
    },
    close: () => root.disconnect().then(() => browser.close()),
  };
}
