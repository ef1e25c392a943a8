// Every question that the generic tools ask of an interface. They run where its tree is: in the page, or in Node.
import { choose, find, similar } from './find.ts';
import { overview, signals } from './overview.ts';
import { listed, section } from './section.ts';
import { layout, onScreen, outline } from './snapshot.ts';
import type { UiTree } from './ui-tree.ts';

const readers = { choose, find, similar, overview, signals, listed, section, layout, onScreen, outline };

type Readers = typeof readers;
export type ReaderName = keyof Readers;
export type ReaderArgs<Name extends ReaderName> =
  Parameters<Readers[Name]> extends [unknown, ...infer Rest] ? Rest : never;
export type Reading<Name extends ReaderName> = ReturnType<Readers[Name]>;

export function read<Node, Name extends ReaderName>(
  tree: UiTree<Node>,
  name: Name,
  args: ReaderArgs<Name>,
): Reading<Name> {
  return (readers[name] as (tree: UiTree<Node>, ...args: unknown[]) => Reading<Name>)(tree, ...args);
}
