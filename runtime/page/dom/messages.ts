// What an app says about how things went: errors, notices, and a request to sign in.
import { readsAsProblem } from '../../base/problems.ts';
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
const BAD = anyClass('error invalid-feedback failure');
/** Bad news in a notice, but only a colour elsewhere. */
const RED = anyClass('danger negative');
const GOOD = anyClass('success positive');
const SAYS_GOOD = /\b(success(ful(ly)?)?|saved|updated|created|added)\b/i;
const NOTICES = `[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], ${anyClass('flash toast snackbar notification notice alert validation')}, .message:is(${RED})`;
/** Styled like a message, but something to press or a record's own state. */
const NOT_MESSAGES =
  'a, button, input, select, textarea, option, label, svg, html, body, tr, td, code *, pre *, a *, button *, [class*=badge]';

export interface Message {
  text: string;
  /** The app presents it as a problem. */
  bad: boolean;
  /** The app presents it as a success. */
  good: boolean;
}

export function pageMessages(ownTexts: string[] = []): Message[] {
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
    // One box may serve for every outcome, as in class="form-errors notice-success". Its words then decide.
    const saysGood = SAYS_GOOD.test(text) && !/\bnot?\b|n['’]t\b/i.test(text) && !readsAsProblem(text, ownTexts);
    const isBad = (box: Element): boolean => box.matches(`${BAD}, ${RED}`) && !(saysGood && box.matches(GOOD));
    const bad = around.some(isBad) || (!good && readsAsProblem(text, ownTexts));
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

const passwordFields = (): Element[] => queryAll('input[type=password]').filter(isVisible);

export const asksForPassword = (): boolean => passwordFields().length > 0;

export function asksToSignIn(): boolean {
  const passwords = passwordFields();
  const isNamedSo = SIGN_IN.test(`${location.pathname} ${location.hash} ${passwords.length ? document.title : ''}`);
  if (!passwords.length) return isNamedSo && queryAll('input, button').some(isVisible);
  const form = passwords[0]?.closest('form');
  const others = queryAll(
    'input:not([type=hidden], [type=checkbox], [type=submit], [type=button]), textarea, select',
    form ?? undefined,
  );
  const isNew = passwords[0]?.getAttribute('autocomplete') === 'new-password';
  return passwords.length === 1 && !isNew && (isNamedSo || others.filter(isVisible).length <= 2);
}
