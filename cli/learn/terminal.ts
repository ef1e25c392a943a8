// Asks the person: with menus in a terminal, and otherwise with one line of stdin for each answer.
import { createInterface } from 'node:readline';
import * as clack from '@clack/prompts';
import { refusal } from '../../runtime/base/failure.ts';
import { withoutSecrets } from '../../runtime/base/secrets.ts';
import { quote, quoteAll } from '../../runtime/base/text.ts';
import { plain } from '../report.ts';

export interface Choice<Value extends string = string> {
  value: Value;
  label: string;
  hint?: string;
}

/** An answer is undefined if the person went back with Esc. */
export interface Terminal {
  /** Once stdin has ended, the answer is `unattended`. */
  choose<Value extends string>(
    message: string,
    choices: Choice<Value>[],
    unattended?: Value,
  ): Promise<Value | undefined>;
  /** An empty answer is `suggestion`. */
  ask(message: string, suggestion?: string): Promise<string | undefined>;
  askSecret(message: string): Promise<string | undefined>;
  show(title: string, lines: string[]): void;
  say(kind: 'step' | 'success' | 'warn' | 'error', message: string): void;
  end(message: string): void;
}

const safe = (text: string): string => plain(withoutSecrets(text));

function withMenus(title: string, interrupt: () => void): Terminal {
  let isInterrupted = false;
  // A prompt reads Ctrl-C as a key, and ends just as it does for Esc.
  process.stdin.on('keypress', (_, key) => (isInterrupted ||= key?.ctrl === true && key.name === 'c'));
  async function answer(prompt: Promise<string | symbol>): Promise<string | undefined> {
    const given = await prompt;
    if (!isInterrupted) return typeof given === 'symbol' ? undefined : given;
    interrupt();
    return new Promise(() => {});
  }
  clack.intro(safe(title));
  return {
    async choose<Value extends string>(message: string, choices: Choice<Value>[]) {
      const options = choices.map(({ value, label, hint }) => ({
        value,
        label: safe(label),
        hint: hint && safe(hint),
      }));
      return (await answer(clack.select<string>({ message: safe(message), options }))) as Value | undefined;
    },
    ask: (message, suggestion = '') =>
      answer(clack.text({ message: safe(message), placeholder: safe(suggestion), defaultValue: suggestion })),
    askSecret: (message) => answer(clack.password({ message: safe(message) })),
    show: (heading, lines) => clack.note(safe(lines.join('\n')), safe(heading), { format: (line) => line }),
    say: (kind, message) => clack.log[kind](safe(message)),
    end: (message) => clack.outro(safe(message)),
  };
}

function withLines(title: string): Terminal {
  const lines = createInterface(process.stdin)[Symbol.asyncIterator]();
  const print = (message: string): void => console.log(safe(message));
  async function read(question: string): Promise<string | undefined> {
    print(`? ${question}`);
    const { value, done } = await lines.next();
    return done ? undefined : value.trim();
  }
  print(title);
  return {
    async choose(message, choices, unattended) {
      const list = choices.map(({ value, label, hint }) => `  ${value}: ${label}${hint ? ` (${hint})` : ''}`);
      const given = await read([message, ...list].join('\n'));
      if (!given) return unattended;
      const chosen = choices.find(({ value }) => value.toLowerCase() === given.toLowerCase());
      // The lines that follow were meant for other questions, so none of them is used.
      if (!chosen)
        throw refusal(`${quote(given)} is none of ${quoteAll(choices.map(({ value }) => value))}.`, { isFatal: true });
      return chosen.value;
    },
    ask: async (message, suggestion = '') =>
      (await read(suggestion ? `${message} [${suggestion}]` : message)) || suggestion,
    askSecret: read,
    show: (heading, body) => print([heading, ...body.map((line) => `  ${line}`.trimEnd())].join('\n')),
    say: (_, message) => print(message),
    end: print,
  };
}

export const openTerminal = (title: string, interrupt: () => void): Terminal =>
  process.stdin.isTTY && process.stdout.isTTY ? withMenus(title, interrupt) : withLines(title);
