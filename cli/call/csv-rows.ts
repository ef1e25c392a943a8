// Reads CSV as spreadsheets save it. The tool's parameters tell which line is the header and what separates cells.
import { parse } from 'csv-parse/sync';
import { messageOf, refusal } from '../../runtime/base/failure.ts';
import type { ObjectSchema } from '../../runtime/base/schema.ts';
import { essence, quote, quoteAll } from '../../runtime/base/text.ts';
import type { Columns, RawRow } from './rows-file.ts';
import { isJsonList, parameterNamed, typedValues } from './values.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN_LINES = 50;
const TOTALS = /^((grand|sub)?totals?|sum|summe|gesamt|totale|totaal)$/;

interface Header {
  delimiter: string;
  /** Counted from 0. */
  at: number;
  labels: string[];
  known: number;
}

const dialect = (delimiter: string): object => ({
  delimiter,
  record_delimiter: '\n',
  trim: true,
  relax_column_count: true,
});

function cellsOf(line: string, delimiter: string): string[] {
  try {
    return parse(line, dialect(delimiter))[0] ?? [];
  } catch {
    return [];
  }
}

/** The first line that names the most parameters. A title above it is passed over. */
function findHeader(lines: string[], schema: ObjectSchema): Header {
  let best: Header | undefined;
  for (const [at, line] of lines.entries()) {
    for (const delimiter of DELIMITERS) {
      const labels = cellsOf(line, delimiter);
      const known = new Set(labels.flatMap((label) => parameterNamed(schema, label) ?? [])).size;
      // `title,` also reads as one cell that names a parameter.
      const isBetter =
        known > (best?.known ?? 0) || (best?.at === at && known === best.known && labels.length > best.labels.length);
      if (isBetter) best = { delimiter, at, labels, known };
    }
  }
  if (best) return best;
  throw refusal(
    `No line names the columns. The header needs some of ${quoteAll(Object.keys(schema.properties ?? {}))}.`,
  );
}

/** Every record below the header, with the line on which it starts. */
function recordsBelow(text: string, { delimiter, at }: Header): Array<{ line: number; cells: string[] }> {
  let line = at + 2;
  const records: Array<{ line: number; cells: string[] }> = [];
  const body = text
    .split('\n')
    .slice(at + 1)
    .join('\n');
  const keep = (cells: string[]): null => {
    records.push({ line, cells });
    line += cells.join('').split('\n').length;
    return null;
  };
  try {
    parse(body, { ...dialect(delimiter), on_record: keep });
  } catch (error) {
    const cause = messageOf(error).split(':')[0]?.toLowerCase();
    throw refusal(
      `Line ${line} is not valid CSV (${cause}). Put a cell that holds quotes in quotes, and double those in it.`,
    );
  }
  return records;
}

export function csvRows(text: string, { schema, parameterFor }: Columns): RawRow[] {
  const header = findHeader(text.split('\n', HEADER_WITHIN_LINES), schema);
  const { labels, delimiter } = header;
  const names = labels.map((label) => (label ? parameterFor(label) : undefined));
  const width = labels.findLastIndex(Boolean) + 1;
  const heading = labels.map(essence).join();

  function read(cells: string[]): Record<string, unknown> {
    if (cells.length < width) throw refusal(`It has ${cells.length} of the header's ${width} cells.`);
    const texts = new Map<string, string[]>();
    for (const [at, cell] of cells.entries()) {
      const name = names[at];
      if (cell && at >= labels.length) {
        throw refusal(`It has more cells than the header. Put a value that holds ${quote(delimiter)} in quotes.`);
      }
      if (cell && !labels[at]) parameterFor('');
      if (!cell || !name) continue;
      if (schema.properties?.[name]?.type === 'array' && /[,;|\n]/.test(cell) && !isJsonList(cell)) {
        throw refusal(
          `"${name}" is ${quote(cell)}, which could be one value or several. Write ["a", "b"], or repeat the column.`,
        );
      }
      texts.set(name, [...(texts.get(name) ?? []), cell]);
    }
    return typedValues(schema, texts, { mayGroupWithPoints: delimiter !== ',' });
  }

  // Files that were joined repeat the header. In a single column, the same word could be a value.
  const isData = (cells: string[]): boolean =>
    cells.some(Boolean) && (width < 2 || cells.map(essence).join() !== heading);
  const records = recordsBelow(text, header).filter(({ cells }) => isData(cells));
  const last = records.at(-1);
  if (last && records.length > 1 && width > 1 && TOTALS.test(essence(last.cells.find(Boolean) ?? ''))) {
    throw refusal(`Line ${last.line} looks like a row of totals. Delete it or, if it is a record, move it up.`);
  }
  return records.map(({ line, cells }) => ({ line, read: () => read(cells) }));
}
