// What an app says about how things went: errors, notices, and a request to sign in.
import { clip } from '../../base/text.ts';
import { nameOf } from './names.ts';
import { isVisible } from './state.ts';
import { textOf } from './text.ts';
import { contains, queryAll } from './tree.ts';

const LONGEST_MESSAGE = 300;
const MOST_MESSAGES = 8;
const anyClass = (parts: string): string =>
  parts
    .split(' ')
    .map((part) => `[class*=${part} i]`)
    .join();
const BAD = anyClass('error danger invalid-feedback negative failure');
const GOOD = anyClass('success positive');
const NOTICES = `[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], ${anyClass('flash toast snackbar notification notice alert')}`;
/** Styled like a message, but something to press or a record's own state. */
const NOT_MESSAGES =
  'a, button, input, select, textarea, option, label, svg, html, body, tr, td, code *, pre *, a *, button *, [class*=badge]';
const BAD_WORDS =
  /\b(error|fail(ed|ure)?|invalid|unable|cannot|can't|could ?n[o']t|denied|forbidden|not (be )?(allowed|saved|valid|permitted)|required|already|must|wrong|rejected|too (long|short|many))\b/i;

export interface Message {
  text: string;
  /** The app presents it as a problem. */
  bad: boolean;
  /** The app presents it as a success. */
  good: boolean;
}

export function pageMessages(): Message[] {
  const shown = queryAll(`${BAD}, ${GOOD}, ${NOTICES}`).filter((element) => {
    if (element.matches(NOT_MESSAGES) || element.querySelector('input:not([type=hidden]), select, textarea, table'))
      return false;
    return /\S/.test(element.textContent ?? '') && isVisible(element);
  });
  const latest = shown.slice(-MOST_MESSAGES * 8);
  const innermost = latest.filter((element) => !latest.some((other) => other !== element && contains(element, other)));
  const messages = innermost.map((element) => {
    const text = clip(textOf(element), LONGEST_MESSAGE);
    const around = latest.filter((other) => contains(other, element));
    const good = around.some((box) => box.matches(GOOD));
    const bad = around.some((box) => box.matches(BAD)) || (!good && BAD_WORDS.test(text));
    return { text, bad, good: good && !bad };
  });
  const distinct = new Map(messages.filter(({ text }) => text).map((message) => [message.text, message]));
  return [...distinct.values()].sort((a, b) => Number(b.bad) - Number(a.bad)).slice(0, MOST_MESSAGES);
}

/** Fields that the browser or the app has marked as wrong, each with the reason if it gives one. */
export const invalidFields = (): string[] =>
  queryAll<HTMLInputElement>(':is(input, select, textarea):user-invalid, [aria-invalid=true]')
    .filter(isVisible)
    .slice(0, MOST_MESSAGES)
    .map((field) => `${nameOf(field) || field.name}: ${field.validationMessage || 'marked invalid'}`);

const SIGN_IN = /\b(log|sign)[ _-]?(in|on)\b|\b(sso|saml|oauth2?|authorize|anmelden|connexion)\b/i;

export function asksToSignIn(): boolean {
  const passwords = queryAll('input[type=password]').filter(isVisible);
  const isNamedSo = SIGN_IN.test(`${location.pathname} ${location.hash} ${document.title}`);
  if (!passwords.length) return isNamedSo && queryAll('input, button').some(isVisible);
  const form = passwords[0]?.closest('form');
  const others = queryAll(
    'input:not([type=hidden], [type=checkbox], [type=submit], [type=button]), textarea, select',
    form ?? undefined,
  );
  const isNew = passwords[0]?.getAttribute('autocomplete') === 'new-password';
  return passwords.length === 1 && !isNew && (isNamedSo || others.filter(isVisible).length <= 2);
}
