// One call's hold on a browser tab.
import type { Deadline } from '../../base/deadline.ts';
import { parseKeys } from '../../base/keys.ts';
import { clip } from '../../base/text.ts';
import { DialogOpen, Driver } from '../../browser/driver.ts';
import { revealClosedRoots } from '../../browser/fields/closed-roots.ts';
import { type Frame, type Handle, type PageResult, Stale, unlessStale } from '../../browser/frames.ts';
import { Blocked, type ClickOptions } from '../../browser/input.ts';
import type { Tab } from '../../browser/tab.ts';
import type { Barriers } from '../../page/model/barriers.ts';
import type { PageChanges } from '../../page/model/changes.ts';
import type { Filter } from '../../page/model/filter.ts';
import type { Choice } from '../../page/model/find.ts';
import { type ReaderArgs, type ReaderName, type Reading, read } from '../../page/model/readers.ts';
import { keyIn } from '../../page/model/ui-tree.ts';
import type { Point } from '../../page/pointer.ts';
import { NotPressed } from '../not-pressed.ts';
import type { Outcome, Spot, View } from '../surface.ts';
import { Aftermath } from './aftermath.ts';
import { DialogTree } from './dialog-tree.ts';
import { handleOf, inEachDocument } from './documents.ts';
import { guard, relax } from './guarding.ts';
import { typeAtFocus } from './typing.ts';

const SCROLL_SETTLE_MS = 1500;

/** How a tab stood at the last `mark`, and the document that has had input since. */
export interface Marked {
  serial?: number;
  url: string;
  used?: Frame;
}

/** What a view needs of the surface that outlives it. */
export interface TabHolder {
  readonly tab: Tab | undefined;
  readonly isolatedContextId?: string;
  marked?: Marked;
  moveTo(tab: Tab): void;
}

export class TabView implements View {
  driver: Driver;
  private aftermath?: Aftermath;

  constructor(
    readonly holder: TabHolder,
    tab: Tab,
    readonly deadline: Deadline,
  ) {
    this.driver = new Driver(tab, deadline);
  }

  /** The open JavaScript dialog, which is all there is to see or use until it is answered. */
  get dialog(): DialogTree | undefined {
    const { dialog } = this.driver.tab;
    return dialog && DialogTree.of(dialog);
  }

  get blockingDialog(): { type: string; message: string } | undefined {
    const { dialog } = this.driver.tab;
    return dialog && { type: dialog.type, message: clip(dialog.message, 1000) };
  }

  release(): void {
    this.aftermath?.stop();
    relax(this.driver.tab);
    this.driver.release();
  }

  async read<Name extends ReaderName>(name: Name, ...args: ReaderArgs<Name>): Promise<Array<Reading<Name>>> {
    const inPage = await this.unlessDialog(() =>
      inEachDocument(this.driver, (frame, placement) => this.driver.call(frame, 'modelRead', placement, name, args)),
    );
    return (
      (inPage as Array<Reading<Name>> | undefined) ??
      (this.dialog ? [read(this.dialog, name, args)] : this.read(name, ...args))
    );
  }

  async nextChange(atMostMs: number): Promise<void> {
    if (this.dialog) await this.deadline.race(this.driver.tab.changes.next(atMostMs));
    else await this.unlessDialog(() => this.driver.ask('nextChange', atMostMs));
  }

  async isBusy(): Promise<boolean> {
    if (this.dialog) return false;
    return (
      this.driver.awaitedRequests().length > 0 ||
      ((await this.unlessDialog(() => this.driver.ask('modelIsReacting'))) ?? false)
    );
  }

  async mark(): Promise<void> {
    const marking = this.markPages();
    this.watchAftermath();
    await this.unlessDialog(() => this.driver.step(() => Promise.all([guard(this.driver.tab), marking])));
  }

  /** Resolves once the tab's own document is marked: a third party's frame may have hung. */
  async markPages(): Promise<void> {
    const { tab } = this.driver;
    this.holder.marked = { serial: tab.frames.main?.serial, url: tab.url };
    const [main] = tab.dialog ? [] : tab.frames.all.map((frame) => frame.call('modelMark').catch(() => {}));
    await main;
  }

  async outcome(withinMs: number): Promise<Outcome> {
    const atOnce = await this.unlessDialog(() => this.changesIfCalm());
    const settled = atOnce ? true : await this.unlessDialog(() => this.driver.settle({ withinMs }));
    const opened = await this.aftermath?.openedTab();
    const facts = await this.aftermath?.facts();
    if (opened) {
      this.holder.moveTo(opened);
      this.switchTo(opened);
      await this.unlessDialog(() => this.driver.loaded().then(() => this.driver.settle({ withinMs })));
    }
    const changes = atOnce && !opened ? [atOnce] : ((await this.unlessDialog(() => this.changes())) ?? []);
    const navigated = this.hasNavigated();
    const { tab } = this.driver;
    const [request] = settled === false ? this.driver.awaitedRequests() : [];
    return {
      wait: navigated || tab.dialog || changes.some(({ changed }) => changed) ? 'updated' : 'acknowledged',
      ...(navigated && { navigated, url: tab.url }),
      newTab: this.aftermath?.hasOpenedTab,
      dialog: this.blockingDialog,
      hint: tab.dialog && 'Answer it with geometra_click on its button "OK" or "Cancel".',
      appeared: changes.flatMap(({ appeared }) => appeared),
      removed: changes.flatMap(({ removed }) => removed),
      opened: changes.flatMap((part) => part.opened),
      invalidFields: changes.flatMap(({ invalidFields }) => invalidFields),
      focus: changes.find(({ focus }) => focus)?.focus,
      pending: request && `${request.method} ${clip(request.url, 120)}`,
      ...facts,
    };
  }

  async hasMoved(): Promise<boolean> {
    const moved = await inEachDocument(this.driver, (frame) => this.driver.call(frame, 'modelHasMoved'));
    return this.hasNavigated() || this.holder.marked?.used?.alive === false || moved.includes(true);
  }

  async click(spot: Spot, options?: ClickOptions): Promise<Point> {
    if (this.dialog) return this.clickInDialog(this.dialog, spot);
    if (typeof spot === 'string') return this.onElement(spot, (handle) => this.driver.input.click(handle, options));
    const obstacle = await this.driver.ask('modelObstacleAt', spot);
    if (obstacle) throw new NotPressed(obstacle);
    await this.driver.input.clickAt(spot, options);
    return spot;
  }

  async clickOnly(filter: Filter, options: ClickOptions): Promise<{ at: Point; choice: Choice } | undefined> {
    const { driver } = this;
    const { tab } = driver;
    const { main: frame, children } = tab.frames;
    if (!frame || children.length || tab.dialog || tab.navigating) return undefined;
    const { serial } = frame;
    const aim = (): Promise<PageResult<'modelAimAtOnly'>> =>
      revealClosedRoots(driver, frame)
        .then(() => driver.call(frame, 'modelAimAtOnly', { serial, x: 0, y: 0 }, filter))
        .catch(unlessStale);
    const [aimed] = (await this.unlessDialog(() => Promise.all([aim(), driver.step(() => guard(tab))]))) ?? [];
    if (!aimed) return undefined;
    this.watchAftermath();
    this.holder.marked = { serial, url: tab.url, used: frame };
    const at = await driver.input
      .click({ frame, id: aimed.id, aim: aimed.aim }, options)
      .catch((error: unknown) => (error instanceof Blocked ? undefined : unlessStale(error)));
    return at && { at, choice: aimed.choice };
  }

  async hover(spot: Spot): Promise<Point> {
    if (typeof spot === 'string') return this.onElement(spot, (handle) => this.driver.input.hover(handle));
    await this.driver.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...spot });
    return spot;
  }

  drag(from: string, to: string): Promise<void> {
    return this.driver.input.drag(handleOf(this.driver, from), handleOf(this.driver, to));
  }

  async uncover(filter: Filter): Promise<boolean> {
    const hosts = await inEachDocument(this.driver, async (frame, placement) => {
      const id = await this.driver.call(frame, 'modelHoverHost', placement, filter);
      return id === undefined ? [] : [{ frame, id }];
    });
    const [host] = hosts.flat();
    if (!host || !(await this.driver.input.hover(host).catch(() => undefined))) return false;
    await this.driver.settle({ withinMs: 500, drawn: true });
    return true;
  }

  async type(text: string): Promise<Record<string, unknown>> {
    const { dialog } = this;
    if (dialog?.dialog.type === 'prompt') return { value: (dialog.typed = (dialog.typed ?? '') + text) };
    return typeAtFocus(this.driver, text);
  }

  async press(keys: string): Promise<void> {
    const { key } = parseKeys(keys);
    if (this.dialog && (key === 'Enter' || key === 'Escape')) await this.answer(this.dialog, key === 'Enter');
    else await this.driver.input.press(keys);
  }

  async barriers(): Promise<Barriers> {
    const parts = await this.unlessDialog(() =>
      inEachDocument(this.driver, (frame) => this.driver.call(frame, 'modelBarriers')),
    );
    const captchas = (parts ?? []).flatMap(({ captcha }) => captcha ?? []);
    return { captcha: captchas.find(({ visible }) => visible) ?? captchas[0], blockedSite: parts?.[0]?.blockedSite };
  }

  async screenshot(): Promise<string | undefined> {
    return (await this.unlessDialog(() => this.driver.send('Page.captureScreenshot', { format: 'jpeg', quality: 70 })))
      ?.data;
  }

  reveal(id: string): Promise<void> {
    return this.onElement(id, (handle) => this.driver.call(handle.frame, 'modelReveal', handle.id));
  }

  async scroll(spot: Spot | undefined, deltaY?: number): Promise<boolean> {
    if (this.dialog) return false;
    const { driver } = this;
    const handle = typeof spot === 'string' ? handleOf(driver, spot) : undefined;
    driver.tab.noteAction();
    const start = handle?.id ?? (spot as Point | undefined) ?? null;
    const moved = await driver.call(handle?.frame ?? (await driver.mainFrame()), 'modelScroll', start, deltaY ?? null);
    if (moved) await driver.settle({ withinMs: SCROLL_SETTLE_MS, drawn: true });
    return moved;
  }

  /** Gives nothing if a dialog opens. If the tab closes itself, as a sign-in popup does, goes on in its opener. */
  async unlessDialog<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof DialogOpen) return undefined;
      if (this.driver.tab.alive || !this.holder.tab) throw error;
      this.switchTo(this.holder.tab);
      return this.unlessDialog(work);
    }
  }

  async answer(dialog: DialogTree, accept: boolean): Promise<void> {
    const { tab } = this.driver;
    tab.noteAction();
    await this.deadline.race(
      tab.session.send('Page.handleJavaScriptDialog', { accept, promptText: dialog.value('input') }),
    );
    while (tab.dialog === dialog.dialog) await this.deadline.race(tab.changes.next(50));
  }

  private async clickInDialog(dialog: DialogTree, spot: Spot): Promise<Point> {
    const part = typeof spot === 'string' ? dialog.byKey(keyIn(spot)) : undefined;
    if (!part || !dialog.isFocusable(part)) throw new DialogOpen(dialog.dialog);
    if (part !== 'input') await this.answer(dialog, part === 'ok');
    const { x, y } = dialog.bounds(part);
    return { x, y };
  }

  private async onElement<T>(id: string, work: (handle: Handle) => Promise<T>): Promise<T> {
    try {
      const handle = handleOf(this.driver, id);
      if (this.holder.marked) this.holder.marked.used = handle.frame;
      return await work(handle);
    } catch (error) {
      if (error instanceof Blocked) throw new NotPressed(error.why.reason);
      throw error instanceof Stale ? new NotPressed('no longer on the page') : error;
    }
  }

  /** Most actions stay within one document and are over at once, which takes one round trip to find out. */
  private async changesIfCalm(): Promise<PageChanges | undefined> {
    const { tab } = this.driver;
    const { main, children } = tab.frames;
    const isQuiet = (): boolean => this.aftermath?.isQuiet === true && !tab.navigating && main === tab.frames.main;
    if (!main || children.length || !isQuiet()) return undefined;
    const changes = await this.driver.ask('modelChangesIfCalm', { serial: main.serial, x: 0, y: 0 });
    return isQuiet() ? changes : undefined;
  }

  private async changes(): Promise<PageChanges[]> {
    const { driver } = this;
    if ((await driver.mainFrame()).serial !== this.holder.marked?.serial) return [];
    const all = await inEachDocument(driver, (frame, placement) => driver.call(frame, 'modelChanges', placement));
    return all.filter((part) => part !== undefined);
  }

  private watchAftermath(): void {
    this.aftermath?.stop();
    this.aftermath = new Aftermath(this.driver, this.holder.isolatedContextId);
  }

  private hasNavigated(): boolean {
    const [{ marked }, { tab }] = [this.holder, this.driver];
    return marked !== undefined && (marked.url !== tab.url || marked.serial !== tab.frames.main?.serial);
  }

  private switchTo(tab: Tab): void {
    relax(this.driver.tab);
    this.driver.release();
    this.driver = new Driver(tab, this.deadline);
  }
}
