// Holds a tab, and all that it opens, to the owner's rules. There is no gate where no rule is set.
import { clip } from '../base/text.ts';
import { originOf } from '../base/urls.ts';
import type { Tab } from '../browser/tab.ts';
import { type Held, type Outgoing, WriteBlocker } from '../browser/write-blocker.ts';
import { isAsset, isPlainRead, isThirdParty, onlyAsks } from '../browser/writes.ts';
import { fitsRequest } from '../operations/requests.ts';
import { learnedLinkWrites, linkWriteSources, looksLikeAction } from './link-writes.ts';
import { allowsOrigin, limitsWrites, whyNotThere, whyNoWrites } from './rules.ts';

const MOST_REMEMBERED = 200;
const NEW_TAB_MS = 2000;

/** What may leave the tab beyond plain reads: anything, or what a learned read needs. */
export type Permit = 'writes' | { request?: string; background: string[] };

export interface Stop {
  /** A method and a path. */
  request: string;
  why: string;
  at: number;
  /** The page sends it by itself, so no action has failed for the lack of it. */
  isIncidental: boolean;
}

function whyStopped(url: string): string {
  if (!allowsOrigin(url.replace(/^ws/, 'http'))) return whyNotThere(url);
  return limitsWrites() ? whyNoWrites() : 'under a list of origins, a script sends no beacon or socket message';
}

function isWrite(request: Outgoing, isPagesOwn: boolean): boolean {
  if (!isPlainRead(request) || (!isPagesOwn && looksLikeAction(request.url))) return true;
  const learned = [...(learnedLinkWrites.get(originOf(request.url)) ?? [])];
  return learned.some((each) => fitsRequest(each, request));
}

export class Gate {
  /** Lets nothing through at all. */
  isSealed = false;
  /** The latest requests that were stopped. */
  readonly stopped: Stop[] = [];
  private permit?: Permit;
  /** The permit is for a person, and ends with the next input of ours. */
  private isLent = false;
  /** A caller's own code may still be running in the tab. */
  private isScripted = false;
  /** The page may have queued a write that a caller's input asked for. */
  private isHandled = false;
  /** No input has been given since we opened the page. */
  private isLoading = false;
  private inputAt = Number.NEGATIVE_INFINITY;
  private readonly routine = new Set<string>();

  private constructor(
    private readonly tab: Tab,
    readonly blocker: WriteBlocker,
  ) {
    blocker.stops = (request) => this.stops(request);
    blocker.onHeld = (request) => this.note(request);
  }

  /** Resolves once the rules are in force in the tab, which has to be new. */
  static async guard(tab: Tab): Promise<void> {
    const { browser, contextId, targetId } = tab;
    if (limitsWrites()) await Promise.all([...linkWriteSources].map((note) => note()));
    const gate = new Gate(tab, await WriteBlocker.start(browser, { contextId, targetId }));
    browser.gates.add(gate);
    gate.blocker.onEmpty = () => {
      browser.gates.delete(gate);
      void gate.blocker.release();
    };
    // A tab opened with the middle button or a modifier key names no opener.
    const isOurDoing = (): boolean => performance.now() - Math.max(gate.inputAt, gate.blocker.tabAskedAt) < NEW_TAB_MS;
    await gate.blocker.claimTabs(({ url }) => isOurDoing() && !/^(about|chrome):/.test(url));
    await gate.holdSockets();
  }

  noteInput(): void {
    if (this.isLent) void this.close();
    this.inputAt = performance.now();
    this.isLoading = false;
    this.isHandled ||= !this.permit;
  }

  /** Call it just before opening a page. It ends whatever a caller's script has left running. */
  async beginLoad(): Promise<void> {
    if (this.isScripted) await this.empty();
    this.isLoading = true;
  }

  /** Call it before a caller's script or markup runs in the tab. */
  async admitScript(): Promise<void> {
    this.noteInput();
    this.isScripted = true;
    await this.close();
  }

  /** Pages that a caller has been at are emptied first, so that nothing of theirs slips through. */
  async open(permit: Permit): Promise<void> {
    if (this.isScripted || (this.isHandled && limitsWrites())) await this.empty();
    this.permit = permit;
    await this.holdSockets();
  }

  /** Lets a person sign in. */
  async lend(): Promise<void> {
    [this.permit, this.isLent] = ['writes', true];
    await this.holdSockets();
  }

  async close(): Promise<void> {
    [this.permit, this.isLent] = [undefined, false];
    await this.holdSockets();
  }

  /** Waits for the first request of a tab that is being opened. */
  async newTabsDecided(): Promise<void> {
    while (performance.now() - this.blocker.tabAskedAt < NEW_TAB_MS) await this.blocker.changes.next(20);
  }

  private async empty(): Promise<void> {
    await this.blocker.unload();
    this.blocker.stops = (request) => this.stops(request);
    this.isScripted = this.isHandled = false;
    await this.holdSockets();
  }

  private holdSockets(): Promise<void> {
    const { permit } = this;
    const readsBySocket =
      typeof permit === 'object' && [permit.request, ...permit.background].some((each) => each?.startsWith('WS '));
    return this.blocker.hold(this.isScripted || (limitsWrites() && permit !== 'writes' && !readsBySocket));
  }

  private stops(request: Outgoing): boolean {
    const { permit } = this;
    if (this.isSealed) return true;
    const isPagesOwn = !this.isScripted && isAsset(request);
    if (!allowsOrigin(request.url) && !isPagesOwn) return true;
    if (!limitsWrites() || permit === 'writes' || !isWrite(request, isPagesOwn)) return false;
    if (permit?.request && fitsRequest(permit.request, request)) return false;
    return !((permit || this.isLoading) && onlyAsks(request));
  }

  private note(held: Held): void {
    const { method, url, body, at } = held;
    const key = `${method} ${url} ${body}`.slice(0, 1000).replace(/\d+/g, '#');
    if (this.isLoading && this.routine.size < MOST_REMEMBERED) this.routine.add(key);
    const { request = '', background = [] } = typeof this.permit === 'object' ? this.permit : {};
    const isRoutine =
      this.isLoading ||
      this.routine.has(key) ||
      isThirdParty(held, this.tab.url) ||
      background.some((each) => fitsRequest(each, held));
    const isIncidental = isRoutine && !held.isTop && !this.isScripted && !fitsRequest(request, held);
    const stop = { request: `${method} ${clip(new URL(url).pathname, 100)}`, why: whyStopped(url), at, isIncidental };
    if (this.stopped.push(stop) > MOST_REMEMBERED) this.stopped.shift();
  }
}
