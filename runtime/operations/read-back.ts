// The App of an explored write. Nobody has seen what its success looks like, so a good answer is not enough: the
// change must also be found on a page that is loaded afresh.
import { Failure } from '../base/failure.ts';
import { quote, quoteAll } from '../base/text.ts';
import { recheck } from '../browser/fields/set-field.ts';
import { occurrences } from '../page/explore/read-back.ts';
import { fillPath, urlOf } from './address.ts';
import type { ChooseOptions, FillOptions, Outcome, Proof, Target, Value } from './api.d.ts';
import { BrowserApp } from './app.ts';
import type { Attempt } from './attempt.ts';
import { describeQuery, look } from './finder.ts';
import type { ReadBack } from './manifest.ts';
import { forgetPage } from './reuse.ts';
import { baseUrlOf } from './server.ts';

const SETTLE_MS = 3000;

/** What one page holds of the call's texts. */
interface Reading {
  /** How often each text is in the document, and in the data that the app fetched for it. */
  inPage: number[];
  inData: number[];
  row: string;
}

export class ReadBackApp extends BrowserApp {
  /** Each page as it was before the call changed anything. */
  private readonly baselines = new Map<string, Reading>();
  private readonly entered: Array<{ target: Target; value: Value }> = [];
  /** What must come, go or change. The first is the one that matters most. */
  private readonly texts: string[];
  private readonly record?: string;
  private listUrl?: string;

  constructor(
    private readonly tried: Attempt,
    private readonly readBack: ReadBack,
  ) {
    super(tried);
    const { operation, values } = tried.plan;
    const { expects, record, entered } = readBack;
    this.record = record === undefined ? undefined : String(values[record]);
    const last = operation.learned?.steps.at(-1);
    const button = last && 'target' in last && typeof last.target?.name === 'string' ? last.target.name : '';
    const given = entered.flatMap((name) => values[name] ?? []).filter((value) => typeof value !== 'boolean');
    this.texts =
      expects === 'removal' ? [this.record ?? ''] : expects === 'change' ? [button] : given.map(String).filter(Boolean);
  }

  override async open(path: string, values?: Record<string, Value | undefined>): Promise<void> {
    const { server, values: given } = this.tried.plan;
    const list = this.readBack.list;
    if (list !== undefined && !this.listUrl) {
      this.listUrl = urlOf(baseUrlOf(server), fillPath(list, given));
      if (list !== path) this.baselines.set(this.listUrl, await this.load(this.listUrl));
    }
    forgetPage(this.tried.driver.tab);
    await super.open(path, values);
    const baseline = await this.noteBaseline();
    if (this.listUrl && !this.baselines.has(this.listUrl)) this.baselines.set(this.listUrl, baseline);
  }

  override async fill(target: Target, value: Value, options?: FillOptions): Promise<void> {
    await this.noteEntry(target, value);
    await super.fill(target, value, options);
  }

  override async choose(target: Target, value: string | string[], options?: ChooseOptions): Promise<void> {
    await this.noteEntry(target, value);
    await super.choose(target, value, options);
  }

  override async commit(action: Target | (() => Promise<void>), proof: Proof): Promise<Outcome> {
    const { tried, readBack } = this;
    if (readBack.expects === 'edit' && !readBack.entered.some((name) => tried.plan.values[name] !== undefined))
      throw new Failure('state_error', `Give at least one value to change: ${quoteAll(readBack.entered)}.`);
    await this.noteBaseline();
    const formUrl = tried.driver.tab.url;
    const earlier = await tried.driver.ask('pageMessages', this.texts);
    const outcome = await super.commit(action, proof);
    tried.plan.traffic.mayHaveCommitted = true;
    if (readBack.expects === 'removal' && proof.request?.startsWith('GET ')) await this.confirm();
    tried.steps.push('read the change back');
    const messages = await tried.driver.ask('pageMessages', this.texts);
    const isAnnounced = messages.some(({ good, text }) => good && !earlier.some((old) => old.text === text));
    // A button such as `Rebuild the index` changes nothing that a page shows.
    const isProved =
      readBack.expects === 'notice' || (readBack.expects === 'change' && !this.record && isAnnounced)
        ? isAnnounced || (tried.driver.tab.url !== formUrl && (await tried.driver.ask('isHeadedSuccess')))
        : await this.findChange(formUrl, [tried.driver.tab.url, outcome.url]);
    const said = messages.length ? ` It said: ${quoteAll(messages.map(({ text }) => text))}.` : '';
    if (!isProved)
      throw new Failure('unknown', `The app answered, but does not show the change, so it is not proved.${said}`);
    tried.plan.traffic.mayHaveCommitted = false;
    return outcome;
  }

  /** Exploration did not follow the link that deletes, so only now is it known whether a question comes after it. */
  private async confirm(): Promise<void> {
    const { driver, plan, steps } = this.tried;
    if (plan.traffic.writes.some(({ method, redirectedTo }) => method !== 'GET' || redirectedTo)) return;
    const id = await driver.ask('confirmation', this.record ?? '');
    if (id === undefined) return;
    steps.push('confirm');
    await driver.input.click({ frame: await driver.mainFrame(), id });
    await driver.settle({ withinMs: driver.deadline.remainingMs / 2 });
  }

  private async findChange(formUrl: string, leads: Array<string | undefined>): Promise<boolean> {
    const { expects } = this.readBack;
    const { driver, plan } = this.tried;
    const order = expects === 'edit' || expects === 'change' ? [formUrl, this.listUrl] : [this.listUrl, formUrl];
    for (const url of new Set([...order, ...leads].flatMap((each) => each ?? []))) {
      const [now, before] = [await this.load(url), this.baselines.get(url)];
      const status = plan.traffic.exchanges.findLast(({ navigates }) => navigates)?.status ?? 200;
      if (expects === 'removal' && url === formUrl && url !== this.listUrl && (status === 404 || status === 410))
        return true;
      if (status >= 400 || (await driver.ask('asksToSignIn'))) continue;
      if (expects === 'edit' && url === formUrl && (await this.formHoldsEntries())) return true;
      const moved = (sign: number, index: number): boolean =>
        (['inPage', 'inData'] as const).some(
          (where) => before !== undefined && Math.sign((now[where][index] ?? 0) - (before[where][index] ?? 0)) === sign,
        );
      if (expects === 'removal' || expects === 'change') {
        if (moved(-1, 0) || (expects === 'change' && before && now.row !== before.row)) return true;
        continue;
      }
      const shows = (index: number): boolean => Boolean(now.inPage[index] || now.inData[index]);
      const showsAll = this.texts.length > 0 && this.texts.every((_, index) => shows(index));
      // A page that was not seen before may be that of an older record with the same name.
      const wasThere = [...this.baselines.values()].some(({ inPage, inData }) => inPage[0] || inData[0]);
      const isRecordsPage = !before && !wasThere && /\d/.test(url.replace(/^\w+:\/\/[^/]+/, ''));
      if (
        expects === 'edit'
          ? showsAll && this.texts.some((_, index) => moved(1, index))
          : moved(1, 0) || (isRecordsPage && showsAll)
      )
        return true;
    }
    return false;
  }

  /** False if the page does not show the form by itself. Throws if it does, with other values. */
  private async formHoldsEntries(): Promise<boolean> {
    const { tried } = this;
    for (const { target, value } of this.entered) {
      const query = tried.queryFor(target);
      const sighting = (await look(tried.driver, query, 0)).find(({ matches }) => matches.length === 1);
      const id = sighting?.matches[0]?.fieldId;
      if (!sighting || id === undefined) return false;
      const [lost] = (
        await recheck(tried.driver, [
          { handle: { frame: sighting.frame, id }, expected: typeof value === 'number' ? String(value) : value },
        ])
      ).mismatches;
      if (lost)
        throw new Failure(
          'state_error',
          `The app answered, but the ${describeQuery(query)} holds ${quote(String(lost.actual))} when it is loaded again.`,
        );
    }
    return this.entered.length > 0;
  }

  private async noteEntry(target: Target, value: Value): Promise<void> {
    const { operation, values } = this.tried.plan;
    await this.noteBaseline();
    if (!operation.parameters.some(({ name, kind }) => kind === 'secret' && values[name] === value))
      this.entered.push({ target, value });
  }

  private async noteBaseline(): Promise<Reading> {
    const { tried, baselines } = this;
    await tried.catchUp();
    await tried.driver.mainFrame();
    const baseline = baselines.get(tried.driver.tab.url) ?? (await this.reading());
    baselines.set(tried.driver.tab.url, baseline);
    return baseline;
  }

  private async load(url: string): Promise<Reading> {
    await this.tried.driver.navigate(url);
    return this.reading();
  }

  private async reading(): Promise<Reading> {
    const { driver, plan } = this.tried;
    await driver.loaded();
    await driver.settle({ withinMs: SETTLE_MS, drawn: true });
    const { exchanges } = plan.traffic;
    const fetched = exchanges
      .slice(exchanges.findLastIndex(({ navigates }) => navigates) + 1)
      .filter(({ type, endedAt }) => /^(XHR|Fetch)$/.test(type) && endedAt !== undefined);
    // An answer that was fetched twice counts once.
    const latest = new Map(fetched.map((exchange) => [exchange.url.split('?')[0], exchange]));
    const answers = await driver.deadline.race(Promise.all([...latest.values()].map((exchange) => exchange.answer())));
    return {
      inPage: await driver.ask('tally', this.texts),
      inData: occurrences(answers.join(' '), this.texts),
      row: this.record && this.readBack.expects === 'change' ? await driver.ask('rowNamed', this.record) : '',
    };
  }
}
