import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import type { Deadline } from '../base/deadline.ts';
import { Failure, refusal } from '../base/failure.ts';
import { quote } from '../base/text.ts';
import { checkOrigin } from '../control/rules.ts';
import type { PageApi } from '../page/api.ts';
import { type Frame, type Handle, type PageArgs, type PageResult, Stale } from './frames.ts';
import { Input } from './input.ts';
import { load } from './loading.ts';
import type { Exchange } from './network.ts';
import type { Dialog, Tab } from './tab.ts';

type Commands = ProtocolMapping.Commands;

/** How long one wait inside a page lasts before Node looks at the tab again. */
export const WAIT_SLICE_MS = 200;

export type DialogAnswer = { accept: boolean; promptText?: string };

/** A JavaScript dialog that nobody has answered blocks the page. */
export class DialogOpen extends Failure {
  constructor({ type, message }: Dialog) {
    super('state_error', `The page shows a ${type} dialog: ${quote(message)}`, { dialog: { type, message } });
  }
}

export interface SettleOptions {
  /** Stop waiting after this long. */
  withinMs: number;
  /** Also wait until the page has drawn a frame. */
  drawn?: boolean;
  /** Asks the page whether it is at rest, in place of waiting for its timers. */
  isAtRest?: () => Promise<boolean>;
}

/** One call's hold on a tab. Everything it does keeps to the call's deadline, and it does nothing after that. */
export class Driver {
  readonly input = new Input(this);
  /** Decides the dialogs that open during this call. One that it leaves open ends the waits with `DialogOpen`. */
  answerDialog?: (dialog: Dialog) => DialogAnswer | undefined;
  /** Requests that are never waited for. */
  isBackground: (exchange: Exchange) => boolean = () => false;
  private readonly interrupts = new Set<(failure: Failure) => void>();
  private readonly stopListening: () => void;
  private answering = false;

  constructor(
    readonly tab: Tab,
    readonly deadline: Deadline,
  ) {
    this.stopListening = tab.session.on('Page.javascriptDialogOpening', (dialog) => {
      const answer = this.answerDialog?.(dialog);
      this.answering = answer !== undefined;
      const leaveOpen = (): void => {
        if (tab.dialog !== dialog) return;
        this.answering = false;
        for (const interrupt of this.interrupts) interrupt(new DialogOpen(dialog));
      };
      if (answer) tab.session.send('Page.handleJavaScriptDialog', answer).catch(leaveOpen);
      else leaveOpen();
    });
  }

  /** Runs `work` with a driver, and lets go of the tab afterwards. */
  static async use<T>(tab: Tab, deadline: Deadline, work: (driver: Driver) => Promise<T>): Promise<T> {
    const driver = new Driver(tab, deadline);
    try {
      return await work(driver);
    } finally {
      driver.release();
    }
  }

  release(): void {
    this.stopListening();
  }

  /** Starts something that needs the page to be running. */
  async step<T>(start: () => Promise<T>): Promise<T> {
    this.deadline.check();
    if (this.tab.dialog && !this.answering) throw new DialogOpen(this.tab.dialog);
    let interrupt: (failure: Failure) => void = () => {};
    const interrupted = new Promise<never>((_, reject) => this.interrupts.add((interrupt = reject)));
    try {
      return await this.deadline.race(Promise.race([start(), interrupted]));
    } finally {
      this.interrupts.delete(interrupt);
    }
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...params: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    return this.step(() => this.tab.session.send(method, ...params));
  }

  /** Calls our code in one document. Throws `Stale` if that document or an element has gone. */
  call<Method extends keyof PageApi>(
    frame: Frame,
    method: Method,
    ...args: PageArgs<Method>
  ): Promise<PageResult<Method>> {
    return this.step(() => frame.call(method, ...args));
  }

  /** Calls our code in the tab's current document, and again in the next one if it navigates meanwhile. Not for input. */
  async ask<Method extends keyof PageApi>(method: Method, ...args: PageArgs<Method>): Promise<PageResult<Method>> {
    for (;;) {
      const frame = await this.mainFrame();
      try {
        return await this.call(frame, method, ...args);
      } catch (error) {
        if (!(error instanceof Stale)) throw error;
        if (frame === this.tab.frames.main) await this.nextChange(20);
      }
    }
  }

  /** Asks the tab's document and each frame in it. A frame that goes meanwhile is left out. */
  async askEveryFrame<Method extends keyof PageApi>(
    method: Method,
    ...args: PageArgs<Method>
  ): Promise<Array<PageResult<Method>>> {
    const inner = this.tab.frames.children.map((frame) => this.call(frame, method, ...args));
    const [main, rest] = await Promise.all([this.ask(method, ...args), Promise.allSettled(inner)]);
    return [main, ...rest.flatMap((answer) => (answer.status === 'fulfilled' ? [answer.value] : []))];
  }

  /** Waits for something to happen in the tab: a request, a navigation, a frame, a dialog. */
  async nextChange(atMostMs = WAIT_SLICE_MS): Promise<void> {
    this.tab.session.check();
    await this.step(() => this.tab.changes.next(atMostMs));
  }

  /** The tab's document, once no other is on its way. */
  async mainFrame(): Promise<Frame> {
    for (;;) {
      this.tab.session.check();
      const { main } = this.tab.frames;
      if (main && !this.tab.navigating) return main;
      this.deadline.waitingFor = 'the page to load';
      await this.nextChange(50);
    }
  }

  /** Waits until the document has been parsed and its deferred scripts have run. */
  async loaded(): Promise<void> {
    this.deadline.waitingFor = `${this.tab.url} to load`;
    while (!(await this.ask('parsed', WAIT_SLICE_MS)));
  }

  /** Loads the URL afresh, even if only its fragment differs from the current one. */
  async navigate(url: string): Promise<void> {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      throw refusal(`Only http and https pages can be opened, not ${quote(url)}.`);
    this.deadline.waitingFor = `${url} to answer`;
    checkOrigin(url);
    try {
      await load(this, url);
    } catch (error) {
      if (!(error instanceof DialogOpen) || !(await this.isBetweenDocuments())) throw error;
      // A dialog that opens just as its page is replaced cannot be answered. Another navigation closes it.
      this.answering = true;
      await load(this, url);
    }
  }

  private isBetweenDocuments(): Promise<boolean> {
    const history = this.tab.session.send('Page.getNavigationHistory');
    return this.deadline.race(
      history.then(
        () => false,
        () => true,
      ),
    );
  }

  /** The unanswered requests that our last action may have caused. */
  awaitedRequests(): Exchange[] {
    return this.tab.network.awaitedSince(this.tab.actedAt).filter((exchange) => !this.isBackground(exchange));
  }

  /** Waits until the app has finished reacting to our last action, and says whether it has. */
  async settle({ withinMs, drawn = false, isAtRest }: SettleOptions): Promise<boolean> {
    const end = performance.now() + withinMs;
    let started = 0;
    const stopCounting = this.tab.network.watch((exchange) => {
      if (!exchange.polls && !this.isBackground(exchange) && /XHR|Fetch|Document/.test(exchange.type)) started++;
    });
    try {
      for (let left = withinMs; left > 0; left = end - performance.now()) {
        const [request] = this.awaitedRequests();
        this.deadline.waitingFor = request
          ? `an answer to ${request.method} ${request.url}`
          : 'the page to finish reacting';
        const startedBefore = started;
        if (request) {
          await this.nextChange(left);
          continue;
        }
        const isCalm = await (isAtRest?.() ?? this.ask('calm', Math.min(left, WAIT_SLICE_MS), drawn));
        if (isCalm && started === startedBefore && !this.tab.navigating) return true;
      }
      return false;
    } finally {
      stopCounting();
    }
  }

  /** The element that holds a frame, or nothing for the main frame. */
  async ownerOf(frame: Frame): Promise<Handle | undefined> {
    if (frame.owner || frame.frameId === this.tab.targetId) return frame.owner;
    const parent = this.tab.frames.parentOf(frame);
    const gone = (): never => {
      throw new Stale('The frame is no longer on the page.');
    };
    const { backendNodeId } = await this.step(() =>
      (parent ?? gone()).session.send('DOM.getFrameOwner', { frameId: frame.frameId }).catch(gone),
    );
    frame.owner = await this.step(() => (parent ?? gone()).adopt(backendNodeId));
    return frame.owner;
  }
}
