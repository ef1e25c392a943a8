// Watches a tab, and the tabs that it opens, while someone demonstrates a task. It gives no input.
import type { Deadline } from '../../runtime/base/deadline.ts';
import { refusal } from '../../runtime/base/failure.ts';
import { withoutSecrets } from '../../runtime/base/secrets.ts';
import { Driver } from '../../runtime/browser/driver.ts';
import { WORLD } from '../../runtime/browser/frames.ts';
import type { Exchange } from '../../runtime/browser/network.ts';
import type { Session } from '../../runtime/browser/session.ts';
import { watchStorage } from '../../runtime/browser/storage.ts';
import type { Tab } from '../../runtime/browser/tab.ts';
import { isPlainRead } from '../../runtime/browser/writes.ts';
import { notSent } from '../../runtime/control/supervise.ts';
import { type FinalView, type Heard, RECORD_BINDING } from '../../runtime/page/record/events.ts';
import { type Captured, digest, textsOf } from './digest.ts';
import { type Place, StepLog } from './steps.ts';
import { type Hints, MOST_STEPS, TRACE_FORMAT, type Trace, type TraceStep } from './trace.ts';

const MOST_REQUESTS = 20_000;
/** A save that is still being debounced when the recording stops is waited for this long. */
const LAST_SAVE_MS = 3000;
const RECORDED_TYPES = /^(Document|XHR|Fetch|WebSocket|Storage|Ping|Other)$/;

export interface Naming {
  app: string;
  name: string;
  description?: string;
  hints: Hints;
}

export class Recorder {
  /** Called whenever the steps have changed. */
  onStep?: (steps: TraceStep[]) => void;
  private readonly log = new StepLog();
  private readonly captured: Captured[] = [];
  private readonly tabs: Tab[] = [];
  private readonly stops: Array<() => void> = [];
  private readonly startedAt = performance.now();
  private isOpening = false;

  /** Records from now on. `onTab` is told of each tab that the demonstration opens. */
  constructor(
    tab: Tab,
    private readonly startUrl: string,
    private readonly onTab: (tab: Tab) => void,
  ) {
    this.follow(tab);
    const { browser } = tab;
    this.stops.push(
      browser.session.on('Target.targetCreated', ({ targetInfo: { targetId, openerId, type } }) => {
        if (type !== 'page' || !this.tabs.some((known) => known.targetId === openerId)) return;
        browser.attach(targetId).then(
          (opened) => this.followOpened(opened),
          () => {},
        );
      }),
    );
  }

  get steps(): TraceStep[] {
    return this.log.steps;
  }

  /** Loads the start page. What it requests while loading is the app's background traffic. */
  async open(deadline: Deadline): Promise<void> {
    this.isOpening = true;
    await Driver.use(this.tabs[0] as Tab, deadline, async (driver) => {
      driver.answerDialog = ({ type }) => ({ accept: type === 'beforeunload' || type === 'alert' });
      await driver.navigate(this.startUrl);
    }).finally(() => (this.isOpening = false));
  }

  /** Stops watching. */
  cancel(): void {
    for (const stop of this.stops.splice(0)) stop();
    for (const frame of this.tabs.flatMap((tab) => tab.frames.all)) frame.call('stopRecording').catch(() => {});
  }

  /** The trace so far. The recording goes on until it is cancelled. */
  async trace({ hints, ...naming }: Naming, deadline: Deadline): Promise<Trace> {
    const { log } = this;
    const tab = [this.tabs[log.last?.tab ?? 0], ...this.tabs.toReversed()].find((each) => each?.alive);
    const view = tab && (await this.lastLook(tab, hints, deadline));
    if (log.isOverfull) throw refusal(`The recording has more than ${MOST_STEPS} steps. Show one task at a time.`);
    const stopped = tab?.gate?.stopped.filter(({ at, isIncidental }) => at >= this.startedAt && !isIncidental);
    if (stopped?.length) throw notSent(stopped);
    const secrets = log.sealSecrets();
    const given = Object.entries(hints.values ?? {});
    const secretOf = (value: unknown): number => secrets.indexOf(String(value));
    const safeHints: Hints = {
      values: hints.values && Object.fromEntries(given.filter(([, value]) => secretOf(value) < 0)),
      secrets: Object.fromEntries(
        given.filter(([, value]) => secretOf(value) >= 0).map(([name, value]) => [name, secretOf(value)]),
      ),
      returns: hints.returns,
    };
    const texts = textsOf(log.steps, safeHints);
    // A request that the rules stopped must not be learned as one that a read may send.
    const sent = this.captured.filter(({ exchange }) => !tab?.gate || !exchange.error?.includes('BLOCKED_BY_CLIENT'));
    const requests = await deadline.race(Promise.all(sent.map((each) => digest(each, texts, secrets, this.startedAt))));
    const { at, url, document } = this.placeIn(tab ?? (this.tabs[0] as Tab));
    const ending = { title: '', texts: [], lists: [], ...view, at, url, document };
    const recordedAt = new Date().toISOString();
    return withoutSecrets({
      formatVersion: TRACE_FORMAT,
      ...naming,
      recordedAt,
      startUrl: this.startUrl,
      hints: safeHints,
      steps: log.steps,
      requests,
      messages: log.messages,
      ending,
    });
  }

  private lastLook(tab: Tab, hints: Hints, deadline: Deadline): Promise<FinalView> {
    return Driver.use(tab, deadline, async (driver) => {
      // A long poll never ends, so only writes are waited for.
      driver.isBackground = (exchange) =>
        !exchange.navigates &&
        performance.now() - exchange.startedAt > (isPlainRead(exchange) ? LAST_SAVE_MS / 3 : LAST_SAVE_MS);
      tab.actedAt = this.startedAt + (this.log.last?.at ?? 0);
      await driver.settle({ withinMs: LAST_SAVE_MS, drawn: true });
      const typed = this.log.steps.flatMap(({ action, value }) =>
        action === 'fill' && typeof value === 'string' && value ? value : [],
      );
      const wanted = [...(hints.returns ?? []), ...typed.slice(-3)];
      const main = await driver.ask('finalView', wanted);
      const inner = await Promise.all(
        tab.frames.children.map((frame) => driver.call(frame, 'finalView', wanted).catch(() => undefined)),
      );
      const views = [main, ...inner.flatMap((view) => view ?? [])];
      return {
        title: main.title,
        texts: views.flatMap(({ texts }) => texts),
        lists: views.flatMap(({ lists }) => lists),
        isUnfiltered: views.every(({ isUnfiltered }) => isUnfiltered),
      };
    });
  }

  private placeIn(tab: Tab): Place {
    return {
      at: Math.round(performance.now() - this.startedAt),
      url: tab.url,
      tab: this.tabs.indexOf(tab),
      document: tab.frames.main?.serial ?? 0,
    };
  }

  private followOpened(tab: Tab): void {
    this.onTab(tab);
    if (this.stops.length) this.follow(tab);
  }

  private follow(tab: Tab): void {
    this.tabs.push(tab);
    const capture = (exchange: Exchange): void => {
      if (!RECORDED_TYPES.test(exchange.type) || this.captured.length >= MOST_REQUESTS) return;
      this.captured.push({ exchange, body: exchange.wholeBody() });
    };
    const readAnswers = (): void => {
      for (const each of this.captured.slice(-200)) {
        if (each.exchange.endedAt !== undefined && !isPlainRead(each.exchange) && !each.exchange.navigates)
          each.answer ??= each.exchange.answer();
      }
    };
    this.stops.push(
      tab.network.watch(capture),
      tab.network.onEnd(readAnswers),
      watchStorage(tab, new URL(this.startUrl).origin, capture),
      tab.onSession((session, type) => (type === 'page' || type === 'iframe') && this.listenTo(tab, session)),
      tab.frames.onEach((frame) => void frame.call('startRecording').catch(() => {})),
      ...this.followBrowser(tab),
    );
  }

  private listenTo(tab: Tab, session: Session): void {
    session.tell('Runtime.addBinding', { name: RECORD_BINDING, executionContextName: WORLD });
    session.tell('Page.enable', { enableFileChooserOpenedEvent: true });
    this.stops.push(
      () => session.tell('Runtime.removeBinding', { name: RECORD_BINDING }),
      session.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
        const frame = tab.frames.all.find((each) => each.session === session && each.context.id === executionContextId);
        if (name !== RECORD_BINDING || !frame) return;
        const heard = JSON.parse(payload) as Heard;
        if (heard.event === 'action' || heard.event === 'value') {
          tab.network.noteInput();
          tab.gate?.noteInput();
        }
        this.log.hear(heard, this.placeIn(tab), frame.serial);
        if (heard.event !== 'messages') this.onStep?.(this.log.steps);
      }),
      session.on('Page.fileChooserOpened', () => {
        if (this.log.last?.action === 'click') this.log.last.action = 'upload';
      }),
    );
  }

  /** What happens outside the page: its dialogs, downloads, and addresses that are typed in. */
  private followBrowser(tab: Tab): Array<() => void> {
    const { session } = tab;
    const amend = (change: Partial<TraceStep>): void => void Object.assign(this.log.last ?? {}, change);
    let dialogType = '';
    let pageAsked = false;
    return [
      session.on('Page.javascriptDialogOpening', ({ type }) => (dialogType = type)),
      session.on('Page.javascriptDialogClosed', ({ result, userInput }) => {
        if (dialogType === 'confirm' || dialogType === 'prompt')
          amend({
            dialog: {
              type: dialogType,
              accepted: result,
              text: dialogType === 'prompt' ? userInput : this.log.last?.dialog?.text,
            },
          });
      }),
      tab.browser.downloads.onBegin(tab, () => amend({ downloads: true })),
      session.on(
        'Page.frameRequestedNavigation',
        ({ frameId, disposition }) => (pageAsked ||= frameId === tab.targetId && disposition === 'currentTab'),
      ),
      session.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
        if (frameId !== tab.targetId) return;
        const place = this.placeIn(tab);
        // A page's own history.back() follows a click at once.
        const isOwnHistory = navigationType.startsWith('history') && place.at - (this.log.last?.at ?? -Infinity) < 1000;
        if (!pageAsked && !this.isOpening && !isOwnHistory && url.startsWith('http') && tab.url.startsWith('http'))
          this.log.add({ action: 'goto', value: url, ...place });
        pageAsked = false;
      }),
    ];
  }
}
