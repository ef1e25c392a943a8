// Runs in the helper page of run_script, and turns operations into functions.
import { SCRIPT_BINDING, type ScriptAnswer, type ScriptRequest } from './protocol.ts';

const send = Reflect.get(globalThis, SCRIPT_BINDING) as (payload: string) => void;
const waiting = new Map<number, (answer: ScriptAnswer) => void>();
let lastId = 0;

async function ask(request: Omit<ScriptRequest, 'id'>): Promise<unknown> {
  const id = ++lastId;
  const { value, failure } = await new Promise<ScriptAnswer>((resolve) => {
    waiting.set(id, resolve);
    send(
      JSON.stringify({ ...request, id }, (_, part: unknown) => (typeof part === 'function' ? part.toString() : part)),
    );
  });
  if (failure) throw Object.assign(new Error(String(failure.error)), failure);
  return value;
}

// The page reaches the app only through operations and inPage().
document.head.append(
  Object.assign(document.createElement('meta'), {
    httpEquiv: 'Content-Security-Policy',
    content: "default-src 'none'; form-action 'none'",
  }),
);

Object.assign(globalThis, {
  webmcpScripts: {
    functions: (run: number, names: string[]): Record<string, unknown> =>
      Object.fromEntries(names.map((name) => [name, (...args: unknown[]) => ask({ run, name, args })])),
    answer(id: number, answer: ScriptAnswer): void {
      waiting.get(id)?.(answer);
      waiting.delete(id);
    },
  },
});
