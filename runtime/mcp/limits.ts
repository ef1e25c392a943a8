import { Transform } from 'node:stream';
import { refusal } from '../base/failure.ts';

/** One JSON-RPC message, over either transport. */
export const LARGEST_MESSAGE_BYTES = 8 * 2 ** 20;
const LONGEST_ARGUMENTS = 2_000_000;
const DEEPEST_ARGUMENTS = 32;
const EDGE_BYTES = 300;
const NEWLINE = 10;

/** Refuses arguments that are too large or too deep, without looking at more of them than the limit. */
export function checkSize(input: unknown): void {
  let characters = 0;
  const visit = (value: unknown, depth: number): void => {
    characters += typeof value === 'string' ? value.length + 2 : 2;
    if (characters > LONGEST_ARGUMENTS)
      throw refusal(`The arguments are over the limit of ${LONGEST_ARGUMENTS} characters.`);
    if (value === null || typeof value !== 'object') return;
    if (depth > DEEPEST_ARGUMENTS)
      throw refusal(`The arguments are nested deeper than the limit of ${DEEPEST_ARGUMENTS}.`);
    for (const member of Array.isArray(value) ? value : Object.entries(value).flat()) visit(member, depth + 1);
  };
  visit(input, 1);
}

/** The SDK's client stops reading for good after a message of 10 MB. */
export function checkReplySize(reply: object, hasOnlyRead: boolean): void {
  if (Buffer.byteLength(JSON.stringify(reply)) <= LARGEST_MESSAGE_BYTES) return;
  throw refusal(
    `The call ran, but its result is over the limit of ${LARGEST_MESSAGE_BYTES / 2 ** 20} MB. Ask for less.`,
    {
      step: 'result',
      effect: hasOnlyRead ? 'none' : 'unknown',
    },
  );
}

const ID = String.raw`"id"\s*:\s*(\d+|"[\w.:-]*")`;
const OTHER_FIELD = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"`;
const ID_BEFORE_PARAMS = new RegExp(String.raw`^\s*\{\s*(?:${OTHER_FIELD}\s*,\s*)*${ID}`);
const ID_AFTER_PARAMS = new RegExp(String.raw`${ID}\s*(?:,\s*${OTHER_FIELD}\s*)*\}\s*$`);

/**
 * Passes on whole lines and drops those over the limit, on which the SDK would stop reading for good.
 * `refuse` is given the id of a dropped request.
 */
export function limitLines(refuse: (id: string | number) => void): Transform {
  let pieces: Buffer[] = [];
  let size = 0;
  let head = '';
  let tail = '';
  function add(piece: Buffer): void {
    if (size < EDGE_BYTES) head += piece.toString('latin1', 0, EDGE_BYTES);
    tail = (tail + piece.subarray(-EDGE_BYTES).toString('latin1')).slice(-EDGE_BYTES);
    size += piece.length;
    if (size > LARGEST_MESSAGE_BYTES) pieces = [];
    else pieces.push(piece);
  }
  function endLine(output: Transform): void {
    if (size <= LARGEST_MESSAGE_BYTES) {
      output.push(Buffer.concat(pieces));
    } else {
      const id = (ID_BEFORE_PARAMS.exec(head) ?? ID_AFTER_PARAMS.exec(tail))?.[1];
      if (id) refuse(id.startsWith('"') ? id.slice(1, -1) : Number(id));
    }
    [pieces, size, head, tail] = [[], 0, '', ''];
  }
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        add(chunk.subarray(start, end));
        if (chunk[end - 1] === NEWLINE) endLine(this);
        start = end;
      }
      done();
    },
  });
}
