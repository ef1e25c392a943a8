import { refusal } from '../base/failure.ts';
import { quote } from '../base/text.ts';
import type { Catalogue, CataloguedApp } from './catalogue.ts';
import { UrlPattern } from './url-pattern.ts';
import { activeEntry } from './versions.ts';

const patterns = new WeakMap<CataloguedApp, UrlPattern>();

export function patternOf(app: CataloguedApp): UrlPattern | undefined {
  const { urlPattern } = app.entry;
  if (urlPattern && !patterns.has(app)) patterns.set(app, new UrlPattern(urlPattern));
  return patterns.get(app);
}

export const isLoopback = ({ hostname }: URL): boolean => /^(127\.[\d.]+|\[::1\]|(.+\.)?localhost)$/.test(hostname);

/** Reads an address as people type it: with no scheme it is https, or http on this machine. */
export function webAddress(text: string): URL {
  const typed = text.trim();
  const scheme = URL.canParse(`http://${typed}`) && isLoopback(new URL(`http://${typed}`)) ? 'http://' : 'https://';
  const full = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))|^\//i.test(typed) ? typed : scheme + typed;
  if (/^https?:/i.test(full) && URL.canParse(full)) return new URL(full);
  throw refusal(`${quote(text)} is not an http or https address.`);
}

const segments = (path: string): string[] => path.split('/').filter(Boolean);

/** How many leading segments the paths share, and a half more if that is all of `own`. */
function shared(own: string, url: URL): number {
  const asked = segments(url.pathname);
  const differsAt = segments(own).findIndex((segment, index) => segment !== asked[index]);
  return differsAt < 0 ? segments(own).length + 0.5 : differsAt;
}

/** Tells apps on one origin apart: by where each is installed, then by the pages that its operations open. */
function closeness({ entry }: CataloguedApp, url: URL): { installed: number; opened: number } {
  const home = entry.url && URL.canParse(entry.url) ? new URL(entry.url).pathname : '/';
  const opened = (activeEntry(entry)?.opens ?? [home]).reduce((most, path) => Math.max(most, shared(path, url)), 0);
  return { installed: shared(home, url), opened };
}

export interface Match {
  app: CataloguedApp;
  /** No other app fits the address clearly better. */
  best: boolean;
}

/** The apps whose pattern matches, best first: by pattern, then by closeness, then the latest added. */
export function appsAt(catalogue: Catalogue, url: URL): Match[] {
  const found: Array<{ app: CataloguedApp; specificity: number; installed: number; opened: number }> = [];
  for (const app of catalogue.apps.values()) {
    const specificity = patternOf(app)?.specificity(url);
    if (specificity !== undefined && app.entry.mcps.length) found.push({ app, specificity, ...closeness(app, url) });
  }
  found.reverse().sort((a, b) => b.specificity - a.specificity || b.installed - a.installed || b.opened - a.opened);
  const [first] = found;
  return found.map(({ app, specificity, installed, opened }) => ({
    app,
    best: specificity === first?.specificity && installed === first.installed && opened >= Math.floor(first.opened),
  }));
}
