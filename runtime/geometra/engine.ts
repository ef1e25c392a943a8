// Finds or opens the session that a call is for, and runs the tool there.
import { Failure } from '../base/failure.ts';
import type { Workspace } from '../browser/workspace.ts';
import type { Call, Result } from '../mcp/tool.ts';
import { type PdfInput, printHtml } from './browser/extras.ts';
import type { ToolName } from './declare/declarations.ts';
import { formSchema, type SchemaInput } from './forms/schema.ts';
import { barriersOn, type ModelInput, modelOf } from './reading.ts';
import { type Batch, checkActions, runActions } from './run-actions.ts';
import type { Scene } from './scene.ts';
import { type OpenInput, refuseEvasion, type Session, Sessions } from './sessions.ts';
import { isInTab, notNative, STEPS, type Step } from './steps.ts';

interface Input extends OpenInput, SchemaInput, ModelInput, PdfInput {
  returnForms?: boolean;
  returnPageModel?: boolean;
  pageModelMode?: string;
  closeBrowser?: boolean;
  skipFill?: boolean;
  resumeFromIndex?: number;
}

async function greeting(scene: Scene, input: Input): Promise<Result> {
  const { session, view } = scene;
  const { url, wsUrl, transport } = session.surface;
  const hasForms = input.returnForms !== false && !view.blockingDialog;
  const [schema, pageModel, barriers] = await Promise.all([
    hasForms && isInTab(scene) ? formSchema(scene, input) : undefined,
    input.returnPageModel && input.pageModelMode !== 'deferred' ? modelOf(scene, input) : undefined,
    barriersOn(scene, input),
  ]);
  return {
    connected: true,
    sessionId: session.id,
    transport,
    wsUrl,
    pageUrl: url === wsUrl ? undefined : url,
    dialog: view.blockingDialog,
    ...barriers,
    formCount: schema?.formCount,
    ...(schema?.formCount && { schemaId: schema.schemaId, formSchema: schema }),
    pageModel,
  };
}

export class Engine {
  private readonly sessions: Sessions;

  constructor(
    private readonly workspace: Workspace,
    left: AbortSignal,
  ) {
    this.sessions = new Sessions(workspace);
    left.addEventListener('abort', () => this.sessions.closeAll());
  }

  async run(name: ToolName, input: Input, call: Call): Promise<Result> {
    const { sessions } = this;
    switch (name) {
      case 'list_sessions':
        return { defaultSessionId: sessions.usual?.id ?? null, sessions: sessions.describe() };
      case 'connect': {
        const session = await sessions.connect(input, call.deadline, true);
        session.workflow.clear();
        return this.within(session, call, (scene) => greeting(scene, input));
      }
      case 'prepare_browser':
        return this.prepare(input, call);
      case 'disconnect':
        return this.disconnect(input);
      case 'run_actions':
        await checkActions(input as Batch);
        return this.onSession(runActions, input, call);
      case 'generate_pdf':
        if (input.html === undefined || this.isNative(input)) return this.onSession(STEPS[name], input, call);
        return printHtml(await this.workspace.browser(), { ...input, html: input.html }, call.deadline);
      default:
        return this.onSession(STEPS[name], input, call, name === 'form_schema');
    }
  }

  private isNative({ sessionId }: Input): boolean {
    return (sessionId === undefined ? this.sessions.usual : this.sessions.find(sessionId))?.surface.transport === 'ws';
  }

  private async prepare(input: Input, { deadline }: Call): Promise<Result> {
    refuseEvasion(input);
    const url = input.url ?? input.pageUrl;
    if (/^wss?:/i.test(url ?? '') || ((input.sessionId || !url) && this.isNative(input)))
      throw notNative('prepare_browser', 'geometra_connect');
    const reused = (await this.workspace.connected()) !== undefined;
    await deadline.race(this.workspace.tab());
    return { prepared: true, reused, pageUrl: input.pageUrl };
  }

  private async disconnect({ sessionId, closeBrowser }: Input): Promise<Result> {
    const { sessions } = this;
    const session = sessionId === undefined && !sessions.list().length ? undefined : sessions.find(sessionId);
    if (session) await sessions.close(session);
    const closes = closeBrowser === true && sessions.list().every(({ surface }) => surface.transport === 'ws');
    if (closes) await this.workspace.close();
    return { disconnected: session !== undefined, sessionId: session?.id, browserClosed: closeBrowser && closes };
  }

  /** Runs a tool on the session that the call names, or opens its URL first. Work in progress is not reloaded away. */
  private async onSession(step: Step, input: Input, call: Call, onlyLooks = false): Promise<Result> {
    const { sessions } = this;
    refuseEvasion(input);
    const run = (scene: Scene): Promise<Result> => step(scene, input as never);
    if ((input.pageUrl ?? input.url) === undefined) return this.within(sessions.find(input.sessionId), call, run);
    const known = sessions.list();
    const carriesOn = onlyLooks || input.sessionId || input.skipFill || input.resumeFromIndex;
    const session = await sessions.connect(input, call.deadline, !carriesOn);
    if (!known.includes(session)) session.isIncidental = true;
    const opened = { autoConnected: true, sessionId: session.id };
    try {
      return { ...(await this.within(session, call, run)), ...opened };
    } catch (error) {
      throw Failure.from(error).with(opened);
    }
  }

  private async within(session: Session, call: Call, work: (scene: Scene) => Promise<Result>): Promise<Result> {
    try {
      return await session.surface.use(call.deadline, (view) => work({ session, view, call }));
    } finally {
      this.sessions.noteUse(session);
    }
  }
}
