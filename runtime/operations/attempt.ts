// One try at an operation: its tab, its pace, and what it has done so far.
import { debuglog } from 'node:util';
import { Failure, refusal } from '../base/failure.ts';
import { withoutSecrets } from '../base/secrets.ts';
import { quote } from '../base/text.ts';
import { type DialogAnswer, Driver } from '../browser/driver.ts';
import { type Frame, Stale } from '../browser/frames.ts';
import { Blocked } from '../browser/input.ts';
import type { Dialog, Tab } from '../browser/tab.ts';
import type { Call } from '../mcp/tool.ts';
import type { Fingerprint } from '../page/targets/fingerprint.ts';
import type { Query } from '../page/targets/locate.ts';
import type { Outcome, Target } from './api.d.ts';
import type { Arguments } from './arguments.ts';
import { describeQuery, type Found } from './finder.ts';
import { LaterPages } from './later-pages.ts';
import type { Operation } from './manifest.ts';
import { LeftTheRecord, recordIn, refuseNamesake, removes } from './namesakes.ts';
import { Pager } from './paging.ts';
import { Pursuit } from './pursuit.ts';
import { type Callable, type LearnedServer, originsOf } from './server.ts';
import { Stay } from './stay.ts';
import type { Traffic } from './traffic.ts';

/** A request that the last click caused is waited for this long before the next step is tried anyway. */
const REQUEST_PATIENCE_MS = 2000;
const CAREFUL_SETTLE_MS = 2500;

const debug = debuglog('webmcp');

const namesRecord = ({ print, item, text }: Query): boolean => print !== undefined && (item ?? text) !== undefined;

/** `quick` and `batch` may carry on in the last operation's page. `careful` lets the page come to rest before each step. */
export type Pace = 'quick' | 'batch' | 'fresh' | 'careful';

/** The app may answer any but `typing` with a request or a new view. */
type Gesture = 'press' | 'typing' | 'other';

export interface Plan {
  server: LearnedServer;
  operation: Callable;
  values: Arguments;
  traffic: Traffic;
  pace: Pace;
  call: Call;
  /** The records whose lists have been searched for another of the same name. */
  unique: Set<string>;
}

export class Attempt {
  driver: Driver;
  readonly steps: string[] = [];
  readonly dialogs: string[] = [];
  readonly stay: Stay;
  hasActed = false;
  hasCommitted = false;
  /** The answer to the dialogs that the next action is expected to open. */
  expectedDialog?: DialogAnswer;
  readonly repairs: string[] = [];
  private readonly pagers: Pager[] = [];
  private readonly openers: Tab[] = [];
  private readonly began = performance.now();
  private lastQuery?: Query;
  private lastRef?: string;
  private hasOnlyTyped = true;
  private dialogAnswer?: DialogAnswer;
  private isAfterClick = false;
  /** The tab's document, if the last input was typing. */
  private typedIn?: Frame;
  /** The frames that were there before this operation or its last pick, and have had no input since. */
  private leftOver: Set<Frame>;
  private isCommitting = false;

  constructor(
    readonly plan: Plan,
    tab: Tab,
  ) {
    this.driver = this.drive(tab);
    this.stay = new Stay(plan.operation.learned);
    tab.opened.length = 0;
    this.leftOver = new Set(tab.frames.children);
  }

  get pace(): Pace {
    return this.plan.pace;
  }

  /** The texts that the caller gave. */
  get ownTexts(): string[] {
    return Object.values(this.plan.values)
      .flat()
      .filter((value) => typeof value === 'string');
  }

  get hasOpener(): boolean {
    return this.openers.length > 0;
  }

  /** Notes the step that is beginning. With NODE_DEBUG=webmcp it is also printed, with the time. */
  note(step: string): void {
    this.steps.push(step);
    debug('%d ms %s: %s', Math.round(performance.now() - this.began), this.pace, withoutSecrets(step));
  }

  /** The learned operation that a ref such as `edit_note.2` belongs to. */
  operationOf(ref?: string): Operation | undefined {
    const { server, operation } = this.plan;
    return ref === undefined
      ? operation.learned
      : server.manifest.operations.find(({ name }) => name === ref.split('.')[0]);
  }

  queryFor({ role, name, text, within, ref }: Target): Query {
    const print: Fingerprint | undefined =
      ref === undefined ? undefined : this.operationOf(ref)?.fingerprints[ref.split('.')[1] ?? ''];
    if (ref !== undefined && !print) throw refusal(`manifest.json has no fingerprint ${quote(ref)}.`);
    return { role, name, text, item: within && [within.item].flat(), print };
  }

  async open(url: string): Promise<void> {
    const { driver, plan } = this;
    this.note(`open ${url}`);
    this.checkOrigin(new URL(url).origin);
    if (driver.tab.dialog)
      await driver.deadline.race(
        driver.tab.session.send('Page.handleJavaScriptDialog', { accept: false }).catch(() => {}),
      );
    const mayResume = this.steps.length === 1 && (plan.pace === 'quick' || plan.pace === 'batch');
    // This page has loaded, so there is nothing to slow down by getting ready now.
    if (mayResume && (await this.stay.resume(driver, url, plan.pace === 'batch')))
      return void plan.traffic.beforeInput(driver.tab);
    await this.stay.load(driver, url);
    if (!this.hasActed && plan.traffic.writes.length)
      throw refusal('The page sent a change as it was left, so the operation is not tried again.');
  }

  /** Waits for the target, then gives input to it. */
  async act<T>(
    verb: string,
    target: Target,
    give: (found: Found) => Promise<T>,
    gesture: Gesture = 'other',
  ): Promise<T> {
    const query = this.queryFor(target);
    if (query.print && target.ref === this.lastRef) query.print = { ...query.print, fresh: undefined };
    this.lastRef = target.ref;
    this.lastQuery = query;
    this.note(`${verb} ${describeQuery(query)}`);
    await this.catchUp();
    if (query.print?.awaitsFields) await this.awaitFields();
    const { parameters } = this.plan.operation;
    const impatient = this.stay.isResumed && !this.hasActed;
    const options = {
      impatient,
      leftOver: this.leftOver,
      toPress: gesture === 'press',
      laterPages: impatient ? undefined : this.laterPagesFor(query),
      repairs: this.repairs,
      expectsSignIn: parameters.some(({ kind }) => kind === 'secret'),
    };
    return new Pursuit(this.driver, query, options).actOn(async (found) => {
      this.checkOrigin(found.origin);
      const repair = found.repairedTo && `${describeQuery({ ...query, item: undefined })} is now ${found.repairedTo}`;
      if (repair && !this.repairs.includes(repair)) this.repairs.push(repair);
      await this.checkUnique(query, found);
      const frames = this.driver.tab.frames.children;
      const result = await this.giving(() => give(found), gesture !== 'typing');
      if (query.item || query.text !== undefined) this.leftOver = new Set(frames);
      this.leftOver.delete(found.frame);
      return result;
    });
  }

  newPager(): Pager {
    const pager = new Pager(this.driver, this.plan.traffic, this.repairs);
    this.pagers.push(pager);
    return pager;
  }

  /** Waits for a target that takes no input itself. */
  find(verb: string, target: Target): Promise<Found> {
    const query = this.queryFor(target);
    this.note(`${verb} ${describeQuery(query)}`);
    return new Pursuit(this.driver, query).actOn(async (found) => found);
  }

  /** Runs the action that makes the app store the change. Once any of its input may have arrived, nothing is tried again. */
  async committing(action: () => Promise<void>): Promise<void> {
    this.isCommitting = true;
    await action().catch((error: unknown) => {
      // A form in a window of its own may close it before the click is acknowledged.
      if (!this.hasCommitted || this.driver.tab.alive || !this.hasOpener) throw error;
    });
    this.isCommitting = false;
  }

  /** Gives input that has no target, such as a shortcut key. */
  async actOnPage(step: string, give: () => Promise<void>): Promise<void> {
    this.note(step);
    await this.driver.settle({ withinMs: CAREFUL_SETTLE_MS, drawn: true });
    this.checkOrigin(new URL(this.driver.tab.url).origin);
    await this.giving(give, true);
  }

  /** Lets the app answer the last action, so that the next one does not land on the view that is being replaced. */
  async catchUp(): Promise<void> {
    const { driver } = this;
    if (this.pace === 'careful') await driver.settle({ withinMs: CAREFUL_SETTLE_MS, drawn: true });
    for (
      const end = performance.now() + REQUEST_PATIENCE_MS;
      this.isAfterClick && driver.awaitedRequests().length && performance.now() < end;
    ) {
      await driver.nextChange();
    }
    this.isAfterClick = false;
  }

  /** Moves to the tab that the last action opened or, if it closed its own tab, back to the one before. */
  async followTab(): Promise<void> {
    const { driver, plan } = this;
    const { tab, deadline } = driver;
    this.note('follow the tab');
    deadline.waitingFor = 'a tab to open';
    while (tab.alive && !tab.opened.length) await deadline.race(tab.changes.next(deadline.remainingMs));
    const opened = tab.opened.pop();
    const next = opened ? await deadline.race(tab.browser.attach(opened)) : this.openers.pop();
    if (!next) return tab.session.check();
    if (opened) this.openers.push(tab);
    driver.release();
    this.driver = this.drive(plan.server.workspace.moveTo(next));
  }

  succeeded(outcome: Outcome): Outcome {
    const { openers, repairs } = this;
    this.leavePage();
    // Otherwise every call would leave one more tab behind.
    for (const opener of openers) void opener.close();
    return repairs.length ? { ...outcome, repairs } : outcome;
  }

  /** The record is not there. A caller often goes on with the right name, and can have the page if we only searched it. */
  missed(): void {
    if (!this.hasOnlyTyped) return;
    if (!this.hasActed) this.stay.noteStarted(this.driver.tab, this.lastQuery?.print?.appearsMs ?? 0);
    this.leavePage();
  }

  release(): void {
    this.driver.release();
  }

  /** Some apps fill the other fields only once the focus has left the one that was typed into. */
  private async awaitFields(): Promise<void> {
    if (this.typedIn) await this.driver.askEveryFrame('leave');
    await this.driver.settle({ withinMs: CAREFUL_SETTLE_MS });
  }

  private leavePage(): void {
    if (!this.hasOpener && !this.pagers.some(({ hasMoved }) => hasMoved)) this.stay.end(this.driver.tab);
  }

  private laterPagesFor(query: Query): LaterPages | undefined {
    return namesRecord(query)
      ? new LaterPages(this.driver, this.newPager(), query, this.stay.mayLeavePage(this.driver.tab), this.ownTexts)
      : undefined;
  }

  private async checkUnique(query: Query, { frame }: Found): Promise<void> {
    const { operation, traffic, unique } = this.plan;
    if (operation.kind !== 'write' || !namesRecord(query) || unique.has(recordIn(query))) return;
    // The only way back is to begin again.
    if (this.hasCommitted || traffic.writes.length || !this.stay.mayLeavePage(this.driver.tab)) return;
    const isThorough = operation.learned !== undefined && removes(operation.learned);
    const hasLeft = await refuseNamesake(this.driver, this.newPager(), frame, query, isThorough);
    unique.add(recordIn(query));
    if (hasLeft) throw new LeftTheRecord();
  }

  private async giving<T>(give: () => Promise<T>, isClick: boolean): Promise<T> {
    const { driver, hasCommitted } = this;
    const { traffic } = this.plan;
    await driver.step(() => traffic.beforeInput(driver.tab));
    const document = driver.tab.frames.main;
    // If typing is what loads the page, the careful try finds that out.
    if (this.typedIn && this.typedIn !== document && this.pace !== 'careful' && !traffic.writes.length)
      throw new Failure('selector_not_found', 'The page was replaced, and what had been typed was lost with it.');
    traffic.firstInputAt = Math.min(traffic.firstInputAt, performance.now());
    if (!this.hasActed) this.stay.noteStarted(driver.tab);
    if (isClick) this.hasOnlyTyped = false;
    if (this.isCommitting) this.hasCommitted = traffic.mayHaveCommitted = true;
    this.dialogAnswer = this.expectedDialog;
    try {
      const result = await give();
      this.expectedDialog = undefined;
      this.hasActed = true;
      this.isAfterClick = isClick;
      this.typedIn = isClick ? undefined : document;
      return result;
    } catch (error) {
      const sawNothing = error instanceof Blocked || error instanceof Stale;
      if (sawNothing && !hasCommitted) this.hasCommitted = traffic.mayHaveCommitted = false;
      throw error;
    }
  }

  private checkOrigin(origin: string): void {
    const { server, operation, values } = this.plan;
    const origins = originsOf(server);
    const holdsSecret = operation.parameters.some(({ name, kind }) => kind === 'secret' && values[name] !== undefined);
    // A secret belongs to the app itself, not to what the app embeds.
    if ((holdsSecret ? origins.slice(0, 1) : origins).includes(origin)) return;
    throw refusal(`The page is on ${origin}, and this server gives input only on ${origins[0]}.`);
  }

  private drive(tab: Tab): Driver {
    const { traffic, call, operation } = this.plan;
    const driver = new Driver(tab, call.deadline);
    driver.isBackground = (exchange) => traffic.isBackground(exchange);
    driver.answerDialog = (dialog) => this.answer(dialog);
    traffic.follow(tab);
    if (operation.kind === 'write' && !call.dryRun) traffic.guard(tab);
    return driver;
  }

  private answer({ type, message }: Dialog): DialogAnswer {
    if (type === 'beforeunload') return { accept: true };
    const expected = type === 'alert' ? undefined : this.dialogAnswer;
    if (!expected) this.dialogs.push(message);
    return expected ?? { accept: type === 'alert' };
  }
}
