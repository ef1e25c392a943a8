// A long recording has thousands of values, and each of its steps and requests is searched for all of them.
import { essence } from '../runtime/base/text.ts';

const KEY_LENGTH = 8;
/** Up to this many texts, it is quicker to look for each. */
const FEW = 64;

interface Entry<T> {
  needle: string;
  item: T;
  order: number;
}

/** Finds which of many texts a text holds, going by letters and digits, without trying them one by one. */
export class TextIndex<T> {
  private readonly entries: Array<Entry<T>> = [];
  /** Each entry is filed under the stretch of its text that the fewest others were filed under. */
  private readonly filed = new Map<string, Array<Entry<T>>>();
  private readonly keyLengths = new Set<number>();

  static of(texts: Iterable<string>): TextIndex<string> {
    const index = new TextIndex<string>();
    for (const text of new Set(texts)) index.add(text, text);
    return index;
  }

  add(text: string, item: T): void {
    const entry = { needle: essence(text), item, order: this.entries.length };
    const under = (key: string): Array<Entry<T>> => this.filed.get(key) ?? [];
    let key = entry.needle.slice(0, KEY_LENGTH);
    for (let at = 1; under(key).length && at + KEY_LENGTH <= entry.needle.length; at++) {
      const other = entry.needle.slice(at, at + KEY_LENGTH);
      if (under(other).length < under(key).length) key = other;
    }
    this.entries.push(entry);
    this.filed.set(key, under(key));
    under(key).push(entry);
    this.keyLengths.add(key.length);
  }

  /** The items whose text is in any of `texts`, in the order in which they were added. */
  within(...texts: string[]): T[] {
    const found = [...new Set(texts)]
      .map(essence)
      .flatMap((whole) => this.candidates(whole).filter(({ needle }) => whole.includes(needle)));
    return [...new Set(found)].sort((a, b) => a.order - b.order).map(({ item }) => item);
  }

  private candidates(whole: string): Array<Entry<T>> {
    if (this.entries.length <= FEW) return this.entries;
    const met = new Set<Array<Entry<T>> | undefined>();
    for (const length of this.keyLengths)
      for (let at = 0; at + length <= whole.length; at++) met.add(this.filed.get(whole.slice(at, at + length)));
    return [...met].flatMap((entries) => entries ?? []);
  }
}
