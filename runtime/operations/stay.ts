// One attempt's stay on its start page: how it got there, and whether the next call may carry on in it.
import type { Driver } from '../browser/driver.ts';
import type { Tab } from '../browser/tab.ts';
import type { Fingerprint } from '../page/targets/fingerprint.ts';
import type { Operation } from './manifest.ts';
import { keepPage, type Marks, resume, type Visit } from './reuse.ts';

const needFreshPage = new WeakSet<Operation>();

const isSearch = (print?: Fingerprint): boolean => /search|filter|query|=q$/im.test(print?.features.join('\n') ?? '');

export class Stay {
  readonly marks: Marks = { filled: [], clicked: [] };
  isResumed = false;
  private visit?: Visit;

  constructor(private readonly operation?: Operation) {}

  /** Carries on in the page that the last call left, if that is safe, and says whether it does. */
  async resume(driver: Driver, url: string, inBatch: boolean): Promise<boolean> {
    const { steps = [], fingerprints = {} } = this.operation ?? {};
    const overwrites = steps.flatMap((step) =>
      step.action === 'fill' && !step.when && !step.append ? (fingerprints[step.target.ref] ?? []) : [],
    );
    // A read with nothing to do but open its page would show the same rows again.
    this.visit =
      steps.length > 1 && !needFreshPage.has(this.operation as Operation)
        ? await resume(driver, url, overwrites, inBatch)
        : undefined;
    return (this.isResumed = this.visit !== undefined);
  }

  async load(driver: Driver, url: string): Promise<void> {
    const loadedAt = performance.now();
    this.isResumed = false;
    await driver.navigate(url);
    const document = await driver.mainFrame();
    this.visit = { document, opened: url, home: driver.tab.url, loadedAt, loadMs: performance.now() - loadedAt };
  }

  /** Until an input gets through, the app may still be starting. `tookMs` is how long that took, if not until now. */
  noteStarted(tab: Tab, tookMs?: number): void {
    const { visit } = this;
    if (!visit || this.isResumed) return;
    visit.loadMs = Math.max(visit.loadMs, tookMs ?? performance.now() - visit.loadedAt);
    Object.assign(visit, { home: tab.url, document: tab.frames.main });
  }

  /** False once something has been ticked or typed that another page would lose. */
  mayLeavePage({ frames }: Tab): boolean {
    const { filled, clicked } = this.marks;
    const entered = [...clicked, ...filled.filter(({ print }) => !isSearch(print))];
    return !entered.some(({ frame }) => frames.all.includes(frame));
  }

  /** The app showed another page than the one asked for, as some do on the visit that renews their sign-in. */
  wasDiverted({ url }: Tab): boolean {
    return this.visit !== undefined && !this.isResumed && url.split('?')[0] !== this.visit.opened.split('?')[0];
  }

  /** The app turned the write down, perhaps for something that the page had kept from the call before. */
  noteTurnedDown(): void {
    if (this.isResumed && this.operation) needFreshPage.add(this.operation);
  }

  end(tab: Tab): void {
    if (this.visit) keepPage(tab, this.visit, this.marks);
  }
}
