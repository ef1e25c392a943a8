// The browser's half of `webmcp learn`: the person records tasks with the toolbar.
import { Deadline } from '../../runtime/base/deadline.ts';
import { messageOf } from '../../runtime/base/failure.ts';
import { withoutSecrets } from '../../runtime/base/secrets.ts';
import { callTimeoutMs } from '../../runtime/base/settings.ts';
import { clip } from '../../runtime/base/text.ts';
import { Driver } from '../../runtime/browser/driver.ts';
import type { Tab } from '../../runtime/browser/tab.ts';
import type { Workspace } from '../../runtime/browser/workspace.ts';
import type { Said, ToolbarState } from '../../runtime/page/toolbar/protocol.ts';
import { infer } from '../infer/infer.ts';
import type { Recording } from '../infer/revise.ts';
import { Recorder } from '../record/recorder.ts';
import { type StoredTrace, saveTrace } from '../record/store.ts';
import type { TraceStep } from '../record/trace.ts';
import { nameFor, UNNAMED } from './naming.ts';
import { meantSteps, stepLine } from './step-lines.ts';
import { Toolbar } from './toolbar.ts';

const SHOWN_STEPS = 6;
const MOST_RESULTS = 8;
const LONGEST_RESULT = 200;
const NO_RECORDING = { steps: [], stepCount: 0, results: [], isPointing: false, problem: undefined };

/** A recording that is now on disk, or the end of the lesson. */
export type Outcome = StoredTrace | 'finished' | 'closed';

/** A trace that cannot be learned yet is kept all the same: its name or a dropped step may cure it. */
function named(trace: Recording): Recording {
  try {
    return { ...trace, name: nameFor(infer(trace)) };
  } catch {
    return trace;
  }
}

export class Classroom {
  private readonly toolbar: Toolbar;
  private recorder?: Recorder;
  private saving: Promise<void> = Promise.resolve();
  private deliver: (outcome: Outcome) => void = () => {};
  isClosed = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly app: string,
  ) {
    const state: ToolbarState = {
      ...NO_RECORDING,
      app,
      phase: 'ready',
      place: { right: 20, bottom: 20 },
      isFolded: false,
      learned: [],
    };
    this.toolbar = new Toolbar(
      state,
      (said, tab) => this.obey(said, tab),
      () => this.onClosed(),
    );
  }

  /** Shows the app with the toolbar. */
  async open(url: string, deadline: Deadline): Promise<Tab> {
    const tab = await deadline.race(this.workspace.tab());
    const { browser } = tab;
    browser.session.on('Target.targetCreated', ({ targetInfo: { targetId, openerId, type } }) => {
      if (type !== 'page' || !this.toolbar.isIn(openerId)) return;
      browser
        .attach(targetId)
        .then((opened) => {
          this.workspace.own(opened);
          return this.toolbar.addTo(opened);
        })
        .catch(() => {});
    });
    this.toolbar.update({ phase: 'away' });
    await deadline.race(this.toolbar.addTo(tab));
    tab.session.tell('Page.bringToFront');
    await Driver.use(tab, deadline, (driver) => driver.navigate(url));
    return tab;
  }

  /** Lets the person record, until they have stopped a recording, pressed Finish or closed the window. */
  next(learned: string[]): Promise<Outcome> {
    if (this.isClosed) return Promise.resolve('closed');
    this.toolbar.update({ ...NO_RECORDING, phase: 'ready', learned });
    return new Promise((deliver) => (this.deliver = deliver));
  }

  /** Takes the toolbar out of the way of `work`, which uses the tab. */
  async withoutToolbar<T>(work: () => Promise<T>): Promise<T> {
    const { phase } = this.toolbar.state;
    this.toolbar.update({ phase: 'away' });
    return work().finally(() => this.toolbar.update({ phase }));
  }

  /** Resolves once a recording that has been stopped is on disk. */
  get saved(): Promise<void> {
    return this.saving;
  }

  private obey(said: Said, tab: Tab): void {
    const { toolbar } = this;
    const { phase, results, isPointing, isFolded } = toolbar.state;
    if (said.said === 'moved') return toolbar.update({ place: said.place });
    if (said.said === 'fold') return toolbar.update({ isFolded: !isFolded });
    if (phase === 'ready' && said.said === 'record') return this.record(tab);
    if (phase === 'ready' && said.said === 'finish') return this.deliver('finished');
    if (phase !== 'recording') return;
    if (said.said === 'stop') this.saving = this.stop();
    if (said.said === 'cancel') this.abandon();
    if (said.said === 'point') toolbar.update({ isPointing: !isPointing });
    if (said.said === 'result') {
      const text = said.text.slice(0, LONGEST_RESULT);
      const others = results.filter((other) => other !== text);
      toolbar.update({ results: results.includes(text) ? others : [...others, text].slice(-MOST_RESULTS) });
    }
  }

  private record(tab: Tab): void {
    if (!tab.url.startsWith('http')) return this.abandon('Go to a page of the app first.');
    this.workspace.moveTo(tab);
    this.recorder = new Recorder(tab, tab.url, (opened) => this.workspace.own(opened));
    this.recorder.onStep = (steps) => this.showSteps(steps);
    this.toolbar.update({ ...NO_RECORDING, phase: 'recording' });
  }

  private showSteps(steps: TraceStep[]): void {
    const meant = meantSteps(steps);
    const lines = meant.slice(-SHOWN_STEPS).map(({ step }) => stepLine(step));
    this.toolbar.update({ steps: lines, stepCount: meant.length, problem: undefined });
  }

  private abandon(problem?: string): void {
    this.recorder?.cancel();
    this.recorder = undefined;
    this.toolbar.update({ ...NO_RECORDING, phase: 'ready', problem });
  }

  private async stop(): Promise<void> {
    const { recorder, toolbar, app } = this;
    if (!recorder) return;
    const returns = toolbar.state.results.length ? toolbar.state.results : undefined;
    toolbar.update({ phase: 'stopping', isPointing: false });
    const take = (): Promise<Recording> =>
      Deadline.run(callTimeoutMs(), (deadline) => recorder.trace({ app, name: UNNAMED, hints: { returns } }, deadline));
    try {
      // A window that is closed during the last look leaves a trace without that look.
      const taken = await take().catch((error: unknown) => (this.isClosed ? take() : Promise.reject(error)));
      if (!taken.steps.length && !returns)
        return this.abandon('Nothing was recorded. To read a page as it is, press Record, then Results.');
      const trace = { ...named(taken), review: { isOpen: true } };
      const path = await saveTrace(trace);
      recorder.cancel();
      this.recorder = undefined;
      toolbar.update({ phase: 'reviewing' });
      this.deliver({ path, trace });
    } catch (error) {
      toolbar.update({ phase: 'recording', problem: clip(withoutSecrets(messageOf(error)), 300) });
    }
  }

  private onClosed(): void {
    this.isClosed = true;
    void this.saving.then(() => this.deliver('closed'));
  }
}
