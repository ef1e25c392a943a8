// Opens, searches and closes the list of one dropdown.
import { aliasesOf } from '../../page/fields/aliases.ts';
import type { Look, Pick } from '../../page/fields/choosing.ts';
import type { Refusal } from '../../page/fields/matching.ts';

import { OPENING_MS, type Task } from './task.ts';

const CLOSING_MS = 500;
/** How long a list that says it is loading, or whose request is unanswered, is waited for. */
const LOADING_MS = 10_000;
const LOOK_MS = 30;
const LATE_OPTIONS_MS = 200;
const MOST_ALIAS_QUERIES = 3;

const isExact = (found: Pick | Refusal): boolean => 'id' in found && found.matchMethod === 'exact';

export class List {
  /** Whether we have typed into the search box. */
  searched = false;
  private inDialog = false;

  constructor(private readonly task: Task) {}

  async takeUp(): Promise<void> {
    await this.task.surfaceOf(this.task.job.widgetId);
    this.inDialog = (await this.task.call('takeUpList', this.task.job)).inDialog;
  }

  private async open(): Promise<void> {
    const { task } = this;
    if (task.job.kind === 'dropdown' && (await task.call('closed', 0))) await this.toggle();
  }

  /** Finds the option by every means that the dropdown offers. */
  async find(wanted: string): Promise<Pick | Refusal> {
    const { task } = this;
    const { query } = task.job.options;
    await this.open();
    let look = await this.look(wanted, (first) => first.canSearch);
    if (!look.canSearch && 'missing' in look.found && !look.found.visibleOptions?.length)
      look = await task.call('lookFor', task.job, wanted, OPENING_MS);
    if (!look.isOpen && !look.canSearch) {
      await task.call('takeUpPiece', task.job.widgetId);
      await task.driver.input.press('ArrowDown');
      look = await this.look(wanted);
    }
    if (!look.isOpen && !look.canSearch) return { refused: 'opens no list of options' };
    const isSure = 'id' in look.found && look.found.matchMethod === 'alias' && !look.isPartlyDrawn;
    if (isExact(look.found) || isSure) return look.found;
    if (!look.canSearch) {
      const mayHideMore = look.isPartlyDrawn || (look.canScroll && 'missing' in look.found);
      return mayHideMore ? task.call('scrollFor', task.job, wanted) : look.found;
    }
    let offered = 'refused' in look.found ? look.found.visibleOptions : undefined;
    const [name = ''] = wanted.split(/\s*[,(]/);
    const queries = new Set([query ?? wanted, name, ...aliasesOf(name).slice(0, MOST_ALIAS_QUERIES)]);
    for (const text of [...queries].filter(Boolean)) {
      await this.search(text);
      look = await this.look(wanted);
      const found =
        look.isPartlyDrawn && !isExact(look.found) ? await task.call('scrollFor', task.job, wanted) : look.found;
      if ('id' in found || !found.missing) return found;
      if (found.visibleOptions?.length) offered = found.visibleOptions;
    }
    return { ...(look.found as Refusal), visibleOptions: offered ?? [] };
  }

  /** Ends on a real key, which older libraries wait for. */
  async search(text: string): Promise<void> {
    const { task } = this;
    const { input } = task.driver;
    const hasText = await task.call('takeUpSearch', task.job);
    this.searched = task.changed = true;
    const characters = Array.from(text.replace(/\s/g, ' '));
    const last = characters.pop();
    if (characters.length) await input.insertText(characters.join(''));
    // In an empty box, Backspace would take a chosen value away.
    await (last ? input.type(last) : hasText && input.press('Backspace'));
  }

  /** Escape comes last in a dialog, which it may close too. */
  async close(): Promise<void> {
    const { task } = this;
    if (task.job.kind !== 'dropdown') return;
    const escape = (): Promise<void> => task.driver.input.press('Escape');
    const toggle = (): Promise<void> => this.toggle();
    const outside = async (): Promise<void> => {
      await task.call('leave');
      await task.call('pressBeside', task.job);
    };
    for (const way of this.inDialog ? [outside, toggle, escape] : [escape, outside, toggle]) {
      if (await task.call('closed', 0)) return;
      await way();
      if (await task.call('closed', CLOSING_MS)) return;
    }
  }

  private async toggle(): Promise<void> {
    const { task } = this;
    const id = await task.call('openerFor', task.job);
    if (id) await task.driver.input.click({ frame: task.frame, id });
  }

  /** Looks until the very option is there, `isEnough`, or the app has nothing more to show. */
  private async look(wanted: string, isEnough: (look: Look) => boolean = () => false): Promise<Look> {
    const { task } = this;
    task.driver.deadline.waitingFor = 'the options of a dropdown';
    let look = await task.call('lookFor', task.job, wanted, 0);
    for (const end = performance.now() + LOADING_MS; !isExact(look.found) && !isEnough(look); ) {
      const isCalm = await task.settle(LOOK_MS * 2);
      look = await task.call('lookFor', task.job, wanted, look.isLoading ? LOOK_MS : 0);
      if ((isCalm && !look.isLoading) || performance.now() > end) break;
    }
    // On a busy machine, a page draws its options some frames after their request has ended.
    const isEmpty = this.searched && 'refused' in look.found && !look.found.visibleOptions?.length;
    return isEmpty && !isEnough(look) ? task.call('lookFor', task.job, wanted, LATE_OPTIONS_MS) : look;
  }
}
