// Reads what clients send.
import { quote } from '../../base/text.ts';
import { type ClientMessage, isRecord, LIMITS, type PointerMessage, versionProblem } from '../wire/protocol.ts';

const BROWSER_ONLY = new Set(
  'file setFieldText setFieldChoice fillFields selectOption setChecked listboxPick wheel'.split(' '),
);
const LONGEST_REQUEST_ID = 256;

/** A message that is turned down. The client is told why; the app is not at fault. */
export class Rejection extends Error {
  constructor(
    message: string,
    readonly code?: number,
  ) {
    super(message);
  }
}

export function parseEnvelope(text: string): { requestId?: string; fields: Record<string, unknown> } {
  let fields: unknown;
  try {
    fields = JSON.parse(text);
  } catch {
    throw new Rejection('The message is not valid JSON.');
  }
  if (!isRecord(fields)) throw new Rejection('A message must be a JSON object.');
  const { requestId } = fields;
  if (requestId === undefined) return { fields };
  if (typeof requestId === 'string' && requestId.length <= LONGEST_REQUEST_ID) return { requestId, fields };
  throw new Rejection(`"requestId" must be a string of at most ${LONGEST_REQUEST_ID} characters.`);
}

function targetOf(target: unknown): PointerMessage['target'] {
  if (target === undefined) return undefined;
  const { id, name } = isRecord(target) ? target : { id: undefined, name: undefined };
  if (typeof id === 'number' && typeof name === 'string') return { id, name };
  throw new Rejection('"target" must have a numeric "id" and a string "name".');
}

export function parseMessage(fields: Record<string, unknown>): ClientMessage {
  const string = (name: string, otherwise?: string): string => {
    const value = fields[name] ?? otherwise;
    if (typeof value !== 'string') throw new Rejection(`"${name}" must be a string.`);
    return value;
  };
  const number = (name: string, otherwise?: number): number => {
    const value = fields[name] ?? otherwise;
    if (!Number.isFinite(value)) throw new Rejection(`"${name}" must be a finite number.`);
    return value as number;
  };
  const side = (name: string): number => {
    if (number(name) > LIMITS.viewportSide) throw new Rejection(`"${name}" must be at most ${LIMITS.viewportSide}.`);
    return Math.max(1, number(name));
  };

  const type = string('type');
  if (BROWSER_ONLY.has(type)) {
    throw new Rejection(
      `Client message type "${type}" is not supported on the native Textura server. It needs a browser; send event, key or composition messages instead.`,
    );
  }
  // Clients built for a browser proxy put that proxy's version here, while sending version 1 input.
  const isProxyVersion = fields.protocolVersion === 2 && fields.geometryProtocolVersion === undefined;
  const problem = isProxyVersion ? undefined : versionProblem(fields);
  if (problem) throw new Rejection(problem);

  switch (type) {
    case 'event':
      return {
        type,
        eventType: string('eventType'),
        x: number('x'),
        y: number('y'),
        deltaX: number('deltaX', 0),
        deltaY: number('deltaY', 0),
        target: targetOf(fields.target),
      };
    case 'key':
      return {
        type,
        eventType: string('eventType'),
        key: string('key'),
        code: string('code', ''),
        shiftKey: fields.shiftKey === true,
        ctrlKey: fields.ctrlKey === true,
        metaKey: fields.metaKey === true,
        altKey: fields.altKey === true,
      };
    case 'composition':
      return { type, eventType: string('eventType'), data: string('data', '') };
    case 'resize': {
      const binaryFraming = isRecord(fields.capabilities) && fields.capabilities.binaryFraming === true;
      return { type, width: side('width'), height: side('height'), capabilities: { binaryFraming } };
    }
    default:
      throw new Rejection(`Unsupported client message type ${quote(type)}`);
  }
}
