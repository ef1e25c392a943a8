import { refusal } from '../base/failure.ts';
import { quote } from '../base/text.ts';
import type { Catalogue, CataloguedApp } from './catalogue.ts';
import { UrlPattern } from './url-pattern.ts';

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

/** How many leading path segments the address shares with the app's own, less those of the app's that it lacks. */
function closeness({ entry }: CataloguedApp, url: URL): number {
  if (!entry.url || !URL.canParse(entry.url)) return 0;
  const own = new URL(entry.url).pathname.split('/').filter(Boolean);
  const asked = url.pathname.split('/').filter(Boolean);
  const differsAt = own.findIndex((segment, index) => segment !== asked[index]);
  return differsAt < 0 ? own.length : differsAt - 0.5;
}

export interface Match {
  app: CataloguedApp;
  /** No other app fits the address better. */
  best: boolean;
}

/** The apps whose pattern matches, best first: by pattern, then by the app's own address, then the latest added. */
export function appsAt(catalogue: Catalogue, url: URL): Match[] {
  const found: Array<{ app: CataloguedApp; specificity: number; near: number }> = [];
  for (const app of catalogue.apps.values()) {
    const specificity = patternOf(app)?.specificity(url);
    if (specificity !== undefined && app.entry.mcps.length) found.push({ app, specificity, near: closeness(app, url) });
  }
  const sorted = found.reverse().sort((a, b) => b.specificity - a.specificity || b.near - a.near);
  const [first] = sorted;
  return sorted.map(({ app, specificity, near }) => ({
    app,
    best: specificity === first?.specificity && near === first.near,
  }));
}
