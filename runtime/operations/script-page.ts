// A blank page for scripts that call operations, since the app's own page is replaced whenever they navigate.
import type { Protocol } from 'devtools-protocol';
import type { Deadline } from '../base/deadline.ts';
import { Failure } from '../base/failure.ts';
import { withoutSecrets } from '../base/secrets.ts';
import type { Browser } from '../browser/browser.ts';
import { interruptScript } from '../browser/recovery.ts';
import type { Session } from '../browser/session.ts';
import type { Workspace } from '../browser/workspace.ts';
import { hasRules } from '../control/rules.ts';
import hostScript from '../page/script/host.ts?script';
import { SCRIPT_BINDING, type ScriptRequest } from '../page/script/protocol.ts';

interface HelperPage {
  session: Session;
  close(): void;
}

const idle = new WeakMap<Workspace, HelperPage>();
let runs = 0;

async function newBlankPage(browser: Browser): Promise<string> {
  if (hasRules()) {
    // Its content policy does not stop a script from going to an address, or opening a window on one.
    const { gate, targetId } = await browser.newTab(await browser.newContext());
    if (gate) gate.isSealed = true;
    return targetId;
  }
  // A hidden target is in no tab strip, and ends with our connection.
  const { targetId } = await browser.session.send('Target.createTarget', {
    url: 'about:blank',
    hidden: true,
    background: true,
  });
  return targetId;
}

async function openHelperPage(browser: Browser): Promise<HelperPage> {
  const targetId = await newBlankPage(browser);
  const session = await browser.attachSession(targetId);
  await Promise.all([
    session.send('Runtime.enable'),
    session.send('Runtime.addBinding', { name: SCRIPT_BINDING }),
    session.send('Runtime.evaluate', { expression: hostScript }),
  ]);
  const close = (): void => {
    interruptScript(session);
    browser.session.tell('Target.closeTarget', { targetId });
  };
  return { session, close };
}

/** Runs `source`, a function of one object that holds a function for each of `names`. Calling those calls `request`. */
export async function runInHelperPage(
  workspace: Workspace,
  source: string,
  names: string[],
  request: (name: string, args: unknown[]) => Promise<unknown>,
  deadline: Deadline,
): Promise<Protocol.Runtime.EvaluateResponse> {
  const known = idle.get(workspace);
  const page = known?.session.alive ? known : await deadline.race(workspace.browser().then(openHelperPage));
  const { session } = page;
  const run = ++runs;
  idle.delete(workspace);
  const stopListening = session.on('Runtime.bindingCalled', ({ payload, executionContextId }) => {
    const reply = async (): Promise<void> => {
      const asked = JSON.parse(payload) as ScriptRequest;
      if (asked.run !== run) return;
      const answer = await request(asked.name, asked.args).then(
        (value) => ({ value }),
        (error: unknown) => ({ failure: withoutSecrets(Failure.from(error).toJSON()) }),
      );
      const functionDeclaration = '(...args) => webmcpScripts.answer(...args)';
      await session.send('Runtime.callFunctionOn', {
        functionDeclaration,
        executionContextId,
        arguments: [{ value: asked.id }, { value: answer }],
      });
    };
    reply().catch(() => {});
  });
  try {
    deadline.waitingFor = 'the script to end';
    const expression = `(${source})(webmcpScripts.functions(${run}, ${JSON.stringify(names)}))`;
    const response = await deadline.race(
      session.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true }),
    );
    idle.set(workspace, page);
    return response;
  } finally {
    stopListening();
    if (!idle.has(workspace)) page.close();
  }
}
