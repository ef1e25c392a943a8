import { randomUUID } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import type { Changes } from '../base/changes.ts';
import { Failure } from '../base/failure.ts';
import type { PageApi } from '../page/api.ts';
import { ELEMENT_GONE } from '../page/dom/handles.ts';
import agentScript from '../page/main.ts?script';
import probeScript from '../page/probe/main.ts?script';
import { Disconnected, type Session } from './session.ts';

/** Our isolated world. Each process has its own, since several may be attached to one tab. */
export const WORLD = `webmcp-${randomUUID()}`;
const CONTEXT_GONE = /context|navigated or closed|was collected/i;

export type PageArgs<Method extends keyof PageApi> = Parameters<PageApi[Method]>;
export type PageResult<Method extends keyof PageApi> = Awaited<ReturnType<PageApi[Method]>>;

/** An element of one document. */
export interface Handle {
  frame: Frame;
  id: number;
}

/** The element or its whole document has been replaced. Looking for it again may work. */
export class Stale extends Failure {
  constructor(message: string) {
    super('selector_not_found', message);
  }
}

let documents = 0;

/** One document in one frame. A navigation makes a new Frame. */
export class Frame {
  /** Never the same for two documents. */
  readonly serial = ++documents;
  alive = true;
  private readonly pending = new Set<(error: Error) => void>();
  /** The element that holds this frame, once it has been looked up. */
  owner?: Handle;

  constructor(
    readonly session: Session,
    readonly frameId: string,
    readonly context: Protocol.Runtime.ExecutionContextDescription,
  ) {}

  /** Prefer `Driver.call`, which also keeps to the call's deadline. */
  call<Method extends keyof PageApi>(method: Method, ...args: PageArgs<Method>): Promise<PageResult<Method>> {
    return this.invoke(
      method,
      args.map((value) => ({ value })),
    );
  }

  /** Chrome never answers a call that was waiting inside a frame when the frame was removed. */
  end(): void {
    this.alive = false;
    for (const reject of this.pending) reject(new Error('The context was destroyed.'));
  }

  /** Gives a node that CDP found an id in our world. */
  async adopt(backendNodeId: number): Promise<Handle> {
    const { object } = await this.session.send('DOM.resolveNode', {
      backendNodeId,
      executionContextId: this.context.id,
    });
    const objectId = object.objectId as string;
    const id = await this.invoke('idOf', [{ objectId }]);
    this.session.tell('Runtime.releaseObject', { objectId });
    return { frame: this, id };
  }

  private async invoke<Method extends keyof PageApi>(
    method: Method,
    args: Protocol.Runtime.CallArgument[],
  ): Promise<PageResult<Method>> {
    const { result, exceptionDetails } = await new Promise<Protocol.Runtime.CallFunctionOnResponse>(
      (resolve, reject) => {
        this.pending.add(reject);
        const call = {
          functionDeclaration: `(...args) => webmcp.${method}(...args)`,
          uniqueContextId: this.context.uniqueId,
        };
        void this.session
          .send('Runtime.callFunctionOn', { ...call, arguments: args, awaitPromise: true, returnByValue: true })
          .then(resolve, reject)
          .finally(() => this.pending.delete(reject));
      },
    ).catch((error: Error) => {
      const isGone = error instanceof Disconnected ? !this.alive : CONTEXT_GONE.test(error.message);
      throw isGone ? new Stale('The page changed while it was being worked on.') : error;
    });
    if (!exceptionDetails) return result.value;
    const message = (exceptionDetails.exception?.description ?? exceptionDetails.text).split('\n')[0] ?? '';
    throw message.includes(ELEMENT_GONE)
      ? new Stale(ELEMENT_GONE)
      : new Failure('unknown', message.replace(/^Error: /, ''));
  }
}

/** The documents of one tab, across its processes, each with our code in it. */
export class Frames {
  private readonly byId = new Map<string, Frame>();
  private readonly parents = new Map<string, string>();
  private readonly listeners = new Set<(frame: Frame) => void>();

  constructor(
    private readonly mainId: string,
    private readonly changes: Changes,
  ) {}

  get main(): Frame | undefined {
    return this.byId.get(this.mainId);
  }

  /** The main frame first. */
  get all(): Frame[] {
    return [...this.byId.values()].sort(
      (a, b) => Number(b.frameId === this.mainId) - Number(a.frameId === this.mainId),
    );
  }

  get children(): Frame[] {
    return this.all.filter((frame) => frame.frameId !== this.mainId);
  }

  parentOf(frame: Frame): Frame | undefined {
    return this.byId.get(this.parents.get(frame.frameId) ?? '');
  }

  /** Calls `listener` with every document, present and future, until the returned function is called. */
  onEach(listener: (frame: Frame) => void): () => void {
    this.all.forEach(listener);
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Follows the frames of the tab's own session or, with `isChild`, of a cross-site frame's. */
  async follow(session: Session, isChild: boolean): Promise<void> {
    const drop = (isGone: (frame: Frame) => boolean): void => {
      for (const frame of this.byId.values()) if (frame.session === session && isGone(frame)) this.drop(frame);
    };
    session.on('Runtime.executionContextCreated', ({ context }) => {
      if (context.name === WORLD) this.add(new Frame(session, context.auxData.frameId, context));
    });
    session.on('Runtime.executionContextDestroyed', (gone) =>
      drop(({ context }) => context.uniqueId === gone.executionContextUniqueId),
    );
    session.on('Runtime.executionContextsCleared', () => drop(() => true));
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) => this.parents.set(frameId, parentFrameId));
    session.on('Page.frameDetached', ({ frameId, reason }) => {
      drop((frame) => frame.frameId === frameId);
      if (reason === 'remove') this.parents.delete(frameId);
    });
    if (isChild) session.onEnd(() => drop(() => true));
    const [{ frameTree }] = await Promise.all([
      session.send('Page.getFrameTree'),
      session.send('Page.enable'),
      session.send('Runtime.enable'),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: agentScript,
        worldName: WORLD,
        runImmediately: true,
      }),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: probeScript, runImmediately: true }),
    ]);
    this.noteParents(frameTree);
  }

  private noteParents({ frame, childFrames }: Protocol.Page.FrameTree): void {
    if (frame.parentId) this.parents.set(frame.id, frame.parentId);
    for (const child of childFrames ?? []) this.noteParents(child);
  }

  private add(frame: Frame): void {
    this.byId.get(frame.frameId)?.end();
    this.byId.set(frame.frameId, frame);
    for (const listener of this.listeners) listener(frame);
    this.changes.notify();
  }

  private drop(frame: Frame): void {
    frame.end();
    this.byId.delete(frame.frameId);
    this.changes.notify();
  }
}

export function unlessStale(error: unknown): undefined {
  if (error instanceof Stale) return undefined;
  throw error;
}
