// The App that generated code is given, on a browser tab.
import { Failure, refusal } from '../base/failure.ts';
import { quoteAll } from '../base/text.ts';
import type { Download } from '../browser/downloads.ts';
import { uploadFiles } from '../browser/fields/upload.ts';
import type { ClickOptions } from '../browser/input.ts';
import { STORE } from '../browser/storage.ts';
import { fillPath, urlOf } from './address.ts';
import type { App, ChooseOptions, FillOptions, Outcome, Proof, ReadOptions, Target, Value } from './api.d.ts';
import type { Attempt } from './attempt.ts';
import { Entries } from './entries.ts';
import { type Found, look } from './finder.ts';
import { isUnfolded } from './folds.ts';
import { Prover } from './proof.ts';
import { readRows } from './reading.ts';
import { baseUrlOf } from './server.ts';

const SEE_PATIENCE_MS = 3000;
const SUGGESTION_PATIENCE_MS = 2000;

type Action = Target | (() => Promise<void>);

export class BrowserApp implements App {
  private readonly entries: Entries;

  constructor(private readonly attempt: Attempt) {
    this.entries = new Entries(attempt);
  }

  open(path: string, values: Record<string, Value | undefined> = {}): Promise<void> {
    return this.attempt.open(urlOf(baseUrlOf(this.attempt.plan.server), fillPath(path, values)));
  }

  click(target: Target): Promise<void> {
    return this.clickWith('click', target, {});
  }

  doubleClick(target: Target): Promise<void> {
    return this.clickWith('double-click', target, { count: 2 });
  }

  rightClick(target: Target): Promise<void> {
    return this.clickWith('right-click', target, { button: 'right' });
  }

  async hover(target: Target): Promise<void> {
    await this.attempt.act('hover over', target, (found) => this.attempt.driver.input.hover(found));
  }

  fill(target: Target, value: Value, options: FillOptions = {}): Promise<void> {
    return this.entries.set('fill', [[target, value]], { ...options, plain: true });
  }

  fillAll(fields: Array<[Target, Value]>): Promise<void> {
    return this.entries.set('fill', fields, { plain: true });
  }

  async choose(target: Target, value: string | string[], { search, option }: ChooseOptions = {}): Promise<void> {
    if (option === undefined) return this.entries.set('choose in', [[target, value]], {}, true);
    const { attempt } = this;
    for (const [index, text] of [value].flat().entries()) {
      const choice = { text, ref: option };
      const isOpen = async (): Promise<boolean> => {
        await attempt.driver.settle({ withinMs: SUGGESTION_PATIENCE_MS, drawn: true });
        return (await look(attempt.driver, attempt.queryFor(search ?? choice), 0)).some(
          ({ matches }) => matches.length,
        );
      };
      if (search?.ref !== target.ref && !(index && (await isOpen()))) await this.click(target);
      if (search) await this.fill(search, text, { keys: true });
      await this.click(choice).catch(async (error: unknown) => {
        // A search may match names only, and not the rest of an option's text.
        const [firstWord = text] = text.split(/[\s,(]/);
        if (!search || firstWord === text || Failure.from(error).category !== 'selector_not_found') throw error;
        await this.fill(search, firstWord, { keys: true });
        await this.click(choice);
      });
    }
  }

  async upload(target: Target, paths: string | string[]): Promise<void> {
    await this.attempt.act('upload to', target, (found) => uploadFiles(this.attempt.driver, found, [paths].flat()));
  }

  async press(key: string, target?: Target): Promise<void> {
    const { attempt } = this;
    await this.entries.confirm();
    if (!target) return attempt.actOnPage(`press ${key}`, () => attempt.driver.input.press(key));
    // These keys choose among suggestions, which have to be there first.
    if (key.startsWith('Arrow') || target.role === 'combobox')
      await attempt.driver.settle({ withinMs: SUGGESTION_PATIENCE_MS, drawn: true });
    await attempt.act(`press ${key} in`, target, async ({ frame, id }) => {
      await attempt.driver.call(frame, 'takeFocus', id);
      await attempt.driver.input.press(key);
    });
  }

  async drag(source: Target, destination: Target): Promise<void> {
    const { attempt } = this;
    const to = await attempt.find('drag to', destination);
    await attempt.act('drag', source, (from) => attempt.driver.input.drag(from, to));
  }

  async see(target: Target): Promise<void> {
    const { attempt } = this;
    const query = attempt.queryFor(target);
    await attempt.catchUp();
    for (const end = performance.now() + SEE_PATIENCE_MS; performance.now() < end; ) {
      if ((await look(attempt.driver, query, 100)).some(({ matches }) => matches.length)) return;
      const isOverdue = performance.now() > end - SEE_PATIENCE_MS + 2 * (query.print?.appearsMs ?? 0);
      if (isOverdue && (await attempt.driver.settle({ withinMs: 50, drawn: true }))) return;
    }
  }

  acceptDialog(text?: string): void {
    this.attempt.expectedDialog = { accept: true, promptText: text };
  }

  followTab(): Promise<void> {
    return this.attempt.followTab();
  }

  async commit(action: Action, proof: Proof): Promise<Outcome> {
    const { attempt } = this;
    const { traffic } = attempt.plan;
    const { ending } = attempt.operationOf(proof.ref) ?? {};
    const evidence = proof.ref !== undefined && ending?.kind === 'commit' ? ending.evidence : {};
    if (!proof.request && proof.shows === undefined && !proof.removes)
      throw refusal('A commit needs a proof: a request, or what the page then shows or removes.');
    await attempt.catchUp();
    const { driver } = attempt;
    if (proof.request?.startsWith(STORE)) traffic.followStorage(driver.tab, new URL(driver.tab.url).origin);
    const texts = attempt.ownTexts;
    const [messages] = await Promise.all([driver.askEveryFrame('pageMessages', texts), this.entries.confirmAll()]);
    const before = {
      messages: messages.flat(),
      document: await driver.mainFrame(),
      url: driver.tab.url,
      at: performance.now(),
      dialogs: attempt.dialogs,
    };
    attempt.dialogs.length = 0;
    await attempt.committing(() => this.run(action));
    // A form in a window of its own closes that window when it is sent.
    if (!driver.tab.alive && attempt.hasOpener) await attempt.followTab();
    attempt.note(`prove ${proof.request ?? 'the change'}`);
    const { link } = await new Prover(attempt.driver, traffic, before, evidence, texts).prove(
      proof,
      proof.removes && attempt.queryFor(proof.removes),
    );
    traffic.mayHaveCommitted = false;
    const { tab } = attempt.driver;
    const hasMoved = tab.url !== before.url && /\d/.test(new URL(tab.url).pathname + new URL(tab.url).search);
    return {
      success: true,
      readback: this.entries.readback,
      url: proof.removes ? undefined : hasMoved ? tab.url : link,
    };
  }

  async download(action: Action): Promise<Outcome> {
    const { driver } = this.attempt;
    const { downloads } = driver.tab.browser;
    const caught: Download[] = [];
    const stop = downloads.capture(driver.tab, caught);
    try {
      await this.run(action);
      driver.deadline.waitingFor = 'a download to begin';
      while (!caught[0]) await driver.nextChange();
      return { success: true, path: await downloads.saved(caught[0], driver.deadline) };
    } finally {
      stop();
    }
  }

  async read(options: ReadOptions = {}): Promise<Outcome> {
    const { attempt } = this;
    const { ending } = attempt.operationOf(options.ref) ?? {};
    if (ending?.kind !== 'rows')
      throw refusal(
        `read() needs the ref of a learned read: ${quoteAll(attempt.plan.server.manifest.operations.filter(({ kind }) => kind === 'read').map(({ name }) => name))}.`,
      );
    attempt.note('read the rows');
    return readRows(attempt, ending, options);
  }

  private run(action: Action): Promise<void> {
    return typeof action === 'function' ? action() : this.click(action);
  }

  private async clickWith(verb: string, target: Target, options: ClickOptions): Promise<void> {
    const { attempt } = this;
    await this.entries.confirm();
    const press = async (found: Found): Promise<void> => {
      if (await isUnfolded(attempt, target, found)) return;
      await attempt.driver.input.click(found, options);
      if (target.within && !attempt.hasCommitted) attempt.stay.marks.clicked.push(found);
    };
    await attempt.act(verb, target, press, 'press');
  }
}
