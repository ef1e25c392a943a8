// CAPTCHAs and block pages. They are reported so that a person can take over, and never worked around.
import { clip } from '../../base/text.ts';
import { isVisible } from '../dom/state.ts';
import { textOf } from '../dom/text.ts';
import { closest, queryAll } from '../dom/tree.ts';

export interface Captcha {
  kind: string;
  /** A person has to solve it now. */
  visible: boolean;
}

export interface Barriers {
  captcha?: Captcha;
  blockedSite?: { detected: true; type: string; evidence: string };
}

/** Each provider's widget, and the field in which it leaves its token once solved. */
const WIDGETS = [
  { kind: 'hcaptcha', parts: '.h-captcha, iframe[src*="hcaptcha"]', token: 'h-captcha-response' },
  {
    kind: 'turnstile',
    parts: '.cf-turnstile, iframe[src*="turnstile"], iframe[src*="challenges.cloudflare.com"]',
    token: 'cf-turnstile-response',
  },
  {
    kind: 'recaptcha-v2',
    parts: '.g-recaptcha, iframe[src*="/recaptcha/"], iframe[title*="recaptcha" i]',
    token: 'g-recaptcha-response',
  },
  { kind: 'cloudflare-challenge', parts: '#challenge-form, #challenge-stage, #cf-challenge-running' },
  {
    kind: 'unknown',
    parts:
      'iframe[src*="captcha" i], iframe[title*="captcha" i], iframe[src*="arkoselabs"], img[src*="captcha" i], img[alt*="captcha" i], #px-captcha',
  },
];
const ANY_WIDGET = WIDGETS.map(({ parts }) => parts).join();
const AUTOMATIC = '[data-size=invisible], [src*="size=invisible"], .grecaptcha-badge, button, input';
const SCORE_ONLY = 'script[src*="recaptcha"][src*="render="]:not([src*="render=explicit"])';
const BLOCK_PAGES: Array<[type: string, wording: RegExp]> = [
  ['challenge', /just a moment|checking your browser|verify (that )?you are (a )?human|are you a robot/i],
  ['rate-limited', /too many requests|rate limit(ed| exceeded)|unusual traffic/i],
  [
    'access-denied',
    /access denied|you('ve| have) been blocked|request (was )?blocked|403 forbidden|automated (access|requests)/i,
  ],
];
/** A block page says little else. */
const LONGEST_BLOCK_PAGE = 1500;
const LARGEST_BLOCK_PAGE = 300;

export const isPartOfCaptcha = (element: Element): boolean =>
  closest(element, ANY_WIDGET)?.matches('button, input') === false;

function captcha(): Captcha | undefined {
  const isDrawn = (part: Element): boolean =>
    !closest(part, AUTOMATIC) && isVisible(part) && part.getBoundingClientRect().bottom + scrollY > 0;
  const present = queryAll(ANY_WIDGET);
  const found = WIDGETS.flatMap(({ kind, parts, token }) => {
    const own = present.filter((part) => WIDGETS.find((widget) => closest(part, widget.parts))?.parts === parts);
    const isSolved = token && queryAll<HTMLInputElement>(`[name="${token}"]`).some(({ value }) => value);
    return own.length ? [{ kind, visible: !isSolved && own.some(isDrawn) }] : [];
  });
  const scored = document.querySelector(SCORE_ONLY) ? { kind: 'recaptcha-v3', visible: false } : undefined;
  return found.find(({ visible }) => visible) ?? scored ?? found[0];
}

function blockedSite(): Barriers['blockedSite'] {
  if (!document.body || document.body.getElementsByTagName('*').length > LARGEST_BLOCK_PAGE) return undefined;
  if (textOf(document.body).length > LONGEST_BLOCK_PAGE) return undefined;
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const status = navigation?.responseStatus ?? 200;
  const said = status >= 400 ? [document.body] : queryAll('h1, h2').filter(isVisible);
  for (const text of [document.title, ...said.map(textOf)]) {
    const type = BLOCK_PAGES.find(([, wording]) => wording.test(text))?.[0];
    if (type) return { detected: true, type, evidence: clip(text, 160) };
  }
  const type = { 403: 'access-denied', 429: 'rate-limited' }[status];
  return type ? { detected: true, type, evidence: `HTTP ${status}` } : undefined;
}

export const barriers = (): Barriers => ({ captcha: captcha(), blockedSite: blockedSite() });
