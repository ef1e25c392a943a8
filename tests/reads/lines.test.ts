import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesAfter, withoutEchoes, withoutOverlap } from '../../runtime/operations/lines.ts';

const line = (text: string, y: number, url?: string, list = 1) => ({
  cells: [{ slot: 'text', name: 'text', text }, ...(url ? [{ slot: 'url', name: 'url', text: url }] : [])],
  list,
  x: 0,
  y,
});

test('overlapping views of any list join into that list, however many of its rows are equal', () => {
  const texts = fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 60 });
  const joins = fc.property(
    texts,
    fc.integer({ min: 2, max: 9 }),
    fc.nat(4),
    fc.integer({ min: -15, max: 15 }),
    (all, size, overscan, drift) => {
      const lines = all.map((text, at) => line(text, at * 40));
      const known = lines.slice(0, size);
      for (let turn = 0; turn < 60; turn++) {
        const view = lines.slice(Math.max(0, known.length - 1 - overscan), known.length - 1 + size);
        known.push(
          ...linesAfter(
            known,
            view.map((each) => ({ ...each, y: each.y + (turn % 2) * drift })),
          )!,
        );
      }
      expect(known.map(({ cells }) => cells[0]!.text)).toEqual(all);
    },
  );
  fc.assert(joins, { seed: 7 });
});

test('a row pushed onto the next page is dropped only if its own link proves it the same', () => {
  const page = [line('a', 0, '/1'), line('b', 1, '/2')];
  expect(withoutOverlap(page, [line('b', 0, '/2'), line('c', 1, '/3')])).toEqual([line('c', 1, '/3')]);
  const shared = [line('b', 0, '/2'), line('b', 1, '/2')];
  expect(withoutOverlap(page, shared)).toEqual(shared);
});

test('a link listed again under another heading is one result, and twice in one list is two', () => {
  const twice = [line('a', 0, '/1'), line('a', 1, '/1')];
  expect(withoutEchoes([...twice, line('a', 2, '/1', 2)])).toEqual(twice);
});
