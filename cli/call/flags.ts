import { refusal } from '../../runtime/base/failure.ts';
import type { ObjectSchema } from '../../runtime/base/schema.ts';
import { asBoolean, parameterNamed, typedValues } from './values.ts';

const FLAG = /^--([^=\s]+)(?:=(.*))?$/s;

/** Takes the tool's parameters out of the command line. They win over the command's own options of the same name. */
export function readFlags(schema: ObjectSchema, words: string[]): { input: Record<string, unknown>; rest: string[] } {
  const texts = new Map<string, string[]>();
  const rest: string[] = [];
  const isBoolean = (name: string | undefined): boolean => schema.properties?.[name ?? '']?.type === 'boolean';
  const add = (name: string, text: string): unknown => texts.set(name, [...(texts.get(name) ?? []), text]);
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    const next = words[at + 1];
    const [, label = '', attached] = FLAG.exec(word) ?? [];
    const name = label && parameterNamed(schema, label);
    const negated = label.startsWith('no-') && attached === undefined && parameterNamed(schema, label.slice(3));
    if (!name) {
      if (negated && isBoolean(negated)) add(negated, 'false');
      else rest.push(word);
    } else if (attached !== undefined) {
      add(name, attached);
    } else if (isBoolean(name) && asBoolean(next ?? '') === undefined) {
      add(name, 'true');
    } else if (next === undefined || /^--\p{L}/u.test(next)) {
      throw refusal(`${word} needs a value. Write one that starts with two dashes as ${word}=VALUE.`);
    } else {
      add(name, next);
      at++;
    }
  }
  return { input: typedValues(schema, texts), rest };
}
