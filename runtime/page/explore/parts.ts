// The regions of a page, and what its controls and sections are called.
import { clip, tidy } from '../../base/text.ts';
import { nameOf } from '../dom/names.ts';
import { DIALOGS, isVisible } from '../dom/state.ts';
import { textOf } from '../dom/text.ts';
import { closest, lineage, queryAll } from '../dom/tree.ts';

export const CHROME = 'nav, header, [role=navigation], [role=banner], [role=menubar]';
export const FOOTER = 'body > footer, body > * > footer, [role=contentinfo]';
export const OVERLAYS = `${DIALOGS}, [class~=modal]`;
export const BUTTONS =
  'button, input[type=submit], input[type=button], summary, [role=button], [role=tab], [role^=menuitem], [aria-haspopup=menu]';
export const PRESSABLE = `a[href], ${BUTTONS}`;
const HEADINGS = 'h1, h2, h3, h4, legend, caption, [role=heading], [class~=header], [class*=modal-title]';

/** The header of a card or an article is not the app's. */
export function isChrome(element: Element): boolean {
  const region = closest(element, CHROME);
  return region !== undefined && !(region.matches('header') && closest(region, 'main, article, li, section'));
}

export const labelOf = (control: Element): string =>
  clip(
    (isVisible(control) ? nameOf(control) : tidy(control.textContent ?? '')) ||
      (control.getAttribute('data-tooltip-content') ?? ''),
    120,
  );

/** A heading's own words, without those of the buttons in it. */
function headingText(heading: Element): string {
  const inner = queryAll(`${BUTTONS}, a[class*=button], a[class*=btn]`, heading).map(textOf);
  return clip(tidy(inner.reduce((rest, text) => rest.replace(text, ' '), textOf(heading))), 120);
}

/** The nearest heading that comes before the element. */
export function headingOver(element: Element): string {
  for (const scope of lineage(element).slice(1)) {
    const heading = queryAll(HEADINGS, scope).findLast(
      (each) =>
        each.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING &&
        isVisible(each) &&
        !isChrome(each),
    );
    const text = heading && headingText(heading);
    if (text) return text;
  }
  return '';
}

export function pageHeading(): string {
  const heading = queryAll('h1, h2').find((each) => isVisible(each) && !isChrome(each));
  return heading ? headingText(heading) : '';
}

/** Where a link leads, unless it only stands in for a button or stays within the document. */
export function destinationOf(control: Element): string | undefined {
  const written = control.getAttribute('href') ?? '';
  if (!(control instanceof HTMLAnchorElement) || !control.href.startsWith('http')) return undefined;
  const isScripted = control.matches('[data-method], [data-turbo-method], [hx-post], [hx-delete], [download]');
  return isScripted || /^(#(?!!?\/.)|$)/.test(written) ? undefined : control.href;
}
