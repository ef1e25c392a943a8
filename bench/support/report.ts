// Results as Markdown tables.
import type { Measured, Spread } from './measure.ts';

export const figure = (value: number): string =>
  value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0 });

export const withSpread = ({ median, low, high }: Spread): string =>
  `${figure(median)} (${figure(low)}–${figure(high)})`;

/** The first row is the heading. */
export function printTable(rows: string[][]): void {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cells: string[]): string =>
    `| ${widths.map((width, at) => (cells[at] ?? '').padEnd(width)).join(' | ')} |`;
  const [heading = [], ...body] = rows;
  console.log(['', line(heading), line(widths.map((width) => '-'.repeat(width))), ...body.map(line)].join('\n'));
}

export const verdict = (ratio: number, target: number): string =>
  `${figure(ratio)}x, target ${target}x: ${ratio >= target ? 'met' : 'MISSED'}`;

/** One task's table, and how many times faster than the best peer we are. A task that we fail fails the run. */
export function printComparison(task: string, results: Measured[], target?: number): void {
  printTable([
    [task, 'ms: median (quartiles)', 'Tokens'],
    ...results.map(({ name, part, ms, tokens, error = '' }) => [
      part === 'shown' ? `${name} (not a peer)` : name,
      ms ? withSpread(ms) : `failed: ${error.replace(/\s+/g, ' ').slice(0, 200)}`,
      tokens ? figure(tokens) : '',
    ]),
  ]);
  const timed = results.flatMap(({ name, part, ms }) => (ms ? [{ name, part, median: ms.median }] : []));
  const [best] = timed.filter(({ part }) => part === 'peer').sort((a, b) => a.median - b.median);
  for (const ours of timed.filter(({ part }) => part === 'ours')) {
    if (!best) break;
    const ratio = best.median / ours.median;
    console.log(`${ours.name} against ${best.name}: ${target ? verdict(ratio, target) : `${figure(ratio)}x`}`);
  }
  if (results.some(({ part, error }) => part === 'ours' && error)) process.exitCode = 1;
}

export const atMost = (value: number, target: number): string =>
  `${figure(value)}, target at most ${figure(target)}: ${value <= target ? 'met' : 'MISSED'}`;
