// Lays out calls and literals on one line where they fit, and one part to a line where they do not.
const WIDTH = 120;
const INDENT = '  ';

/** Source text, or a bracketed list of parts that is led by `head`. */
export type Code = string | { head: string; parts: Code[]; close: string };

export const call = (callee: string, ...parts: Array<Code | undefined>): Code => ({
  head: `${callee}(`,
  parts: parts.flatMap((part) => part ?? []),
  close: ')',
});

export const array = (parts: Code[]): Code => ({ head: '[', parts, close: ']' });

export const led = (lead: string, code: Code): Code =>
  typeof code === 'string' ? lead + code : { ...code, head: lead + code.head };

/** Entries that are undefined are left out, and so is an object with none. */
export function object(entries: Record<string, Code | undefined>): Code | undefined {
  const parts = Object.entries(entries).flatMap(([key, value]) =>
    value === undefined ? [] : value === key ? key : led(`${key}: `, value),
  );
  return parts.length ? { head: '{', parts, close: '}' } : undefined;
}

function flat(code: Code): string {
  if (typeof code === 'string') return code;
  const pad = code.close === '}' ? ' ' : '';
  return `${code.head}${pad}${code.parts.map(flat).join(', ')}${pad}${code.close}`;
}

export function lines(code: Code, depth: number, end: string): string[] {
  const indent = INDENT.repeat(depth);
  const whole = indent + flat(code) + end;
  if (typeof code === 'string' || whole.length <= WIDTH) return [whole];
  const [only] = code.parts;
  if (code.parts.length === 1 && typeof only === 'object' && /^[[{]$/.test(only.head))
    return lines(led(code.head, only), depth, code.close + end);
  return [indent + code.head, ...code.parts.flatMap((part) => lines(part, depth + 1, ',')), indent + code.close + end];
}
