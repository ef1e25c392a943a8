// Finds the control that brings the rest of a list: a next link, a page number, or a button that loads more.
import { words } from '../../base/text.ts';
import { idOf } from '../dom/handles.ts';
import { areAlike } from '../dom/items.ts';
import { nameOf } from '../dom/names.ts';
import { DIALOGS, isDisabled, isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { closest, contains, lineage, parentOf, queryAll } from '../dom/tree.ts';

const REACH = 8;
/** More numbers than this side by side are a calendar. */
const MOST_PAGE_NUMBERS = 20;
const LONGEST_LABEL = 60;
const PRESSABLE =
  'a, button, [role=button], [role=link], input[type=button], input[type=submit], [onclick], [tabindex]';
const PAGER = ['class', 'id', 'aria-label', 'data-testid']
  .flatMap((name) => ['pagina', 'pager', 'paging', 'page-nav', 'pagenav'].map((part) => `[${name}*=${part} i]`))
  .join();
const CURRENT = '[aria-current]:not([aria-current=false]), [class*=active i], [class*=current i], [class*=selected i]';
const OFF = '[class*=disabled i]:not([class*="disabled:"]), [disabled], [aria-disabled=true]';
const SENDS = ['data-method', 'data-turbo-method', 'hx-put', 'hx-patch', 'hx-delete', 'data-confirm', 'aria-haspopup']
  .map((name) => `[${name}]:not([${name}=get i], [${name}=false])`)
  .join();
const NEXT_PAGE =
  /^((go to )?(the )?next (page|results|\d+( \w+)?)|older( \w+)?|nächste seite|page suivante|(página|pagina) (siguiente|seguinte|successiva)|próxima página|volgende pagina|下一页|下一頁|次のページ|следующая страница)$/;
const NEXT =
  /^(next|forward|weiter|nächste|suivante?|siguiente|próxim[ao]|successiv[ao]|avanti|volgende|次へ|далее|다음)$/;
const NEXT_ARROW = /^[›>→▶❯]$/;
const NEXT_MARK = /(^|[^a-z])(next|(chevron|angle|arrow|caret)[-_]?right)/i;
const MORE =
  /^((load|show|view|see|fetch) (\d+ )?(more|older|next)( \d+)?( (?!(filter|option|detail|info|action|setting|column|field|about))\w+)?( \d+( \w+)*)?|more (results|items)|mehr (laden|anzeigen)|(charger|afficher|voir) plus|(cargar|mostrar|ver) más|加载更多|もっと見る|показать ещё)$/;
const RANGE = /\d\s*(of|\/|von|sur|de)\s*\d|\d\s*[-–]\s*\d|\bpage \d/i;
const PAGE_IN_ADDRESS =
  /[?&][\w[\]%]*(page|offset|start|skip|cursor|after|before|token|from)\w*(\]|%5D)?=|[?&]p=|\/page[/-]?\d/i;

export interface Way {
  /** `next` replaces the rows, `more` adds to them, and `scroll` may or may not bring any. */
  kind: 'next' | 'more' | 'scroll';
  /** What to press, or the row to scroll past. */
  id: number;
  /** Pressing it would submit a form or the like, so it is never pressed. */
  sends?: boolean;
  /** The list leaves room for rows that it has not drawn. */
  hasRoom?: boolean;
}

const precedes = (a: Element, b: Element): boolean =>
  Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);

const labelsOf = (control: Element): string[] =>
  [nameOf(control), textOf(control), control.getAttribute('title') ?? ''].map((label) => words(label).join(' '));

function sends(control: Element): boolean {
  const { form, type } = control as HTMLButtonElement;
  const method = control.getAttribute('formmethod') ?? form?.getAttribute('method') ?? '';
  return control.matches(SENDS) || (type === 'submit' && /post/i.test(method));
}

const isOff = (control: Element): boolean =>
  isDisabled(control) ||
  control.matches(OFF) ||
  (control.parentElement?.childElementCount === 1 && control.parentElement.matches(OFF));

/** The small box that holds a control and its fellows. */
const barOf = (control: Element, rows: Element[]): Element =>
  lineage(control)
    .slice(0, 4)
    .findLast((at) => !contains(at, rows[0] as Element)) ?? control;

/** "Next" alone is also what a wizard, a calendar and the page of one record say. */
function isNext(control: Element, rows: Element[]): boolean {
  const labels = labelsOf(control);
  if (labels.some((label) => NEXT_PAGE.test(label))) return true;
  const isInPager =
    closest(control, PAGER) !== undefined && !contains(closest(control, PAGER) as Element, rows[0] as Element);
  const marks = [control, control.parentElement, control.firstElementChild].flatMap((at) =>
    ['class', 'rel', 'data-testid', 'data-icon'].map((name) => at?.getAttribute(name) ?? ''),
  );
  const isMarked = !labels[0] && !/last|double/i.test(marks.join()) && NEXT_MARK.test(marks.join(' '));
  const isNamed = labels.some((label) => NEXT.test(label)) || NEXT_ARROW.test(textOf(control));
  const isOnward = isNamed || isMarked || labels[0] === 'more' || textOf(control) === '»';
  const isAddressed = PAGE_IN_ADDRESS.test(control.getAttribute('href') ?? '');
  if (!isOnward && !(control.matches('[rel~=next]') && (isInPager || isAddressed))) return false;
  const bar = barOf(control, rows);
  const around = bar === control ? [bar.previousElementSibling, bar.previousSibling, bar.nextElementSibling] : [bar];
  const said = around.map((node) => (node instanceof Element ? textOf(node) : (node?.nodeValue ?? ''))).join(' ');
  if (/\b(step|question)s? \d/i.test(said)) return false;
  // Beside a single arrow, a double one leads to the last page.
  if (textOf(control) === '»') return (isInPager || isAddressed) && !/[›>]|next/i.test(said);
  if (labels[0] === 'more') return isAddressed;
  const isScripted = !control.matches('a[href]:not([href="#"], [href^=javascript])');
  return isInPager || isAddressed || RANGE.test(said) || (isScripted && isNamed && /\bprev|\b1\b/i.test(said));
}

const numberIn = (element: Element): number =>
  Number(/^\s*(?:page\s+)?(\d{1,6})\s*$/i.exec(element.textContent ?? '')?.[1]);

function hasWordsBetween(first: Element, second: Element): boolean {
  const between = new Range();
  between.setStartAfter(first);
  between.setEndBefore(second);
  return /\p{L}/u.test(between.toString().replace(/page|current/gi, ''));
}

/** In a row of page numbers, the one after the current one. `null` says that the current one is the last. */
function nextNumber(numbered: Element[], rows: Element[]): Element | null | undefined {
  const [first] = numbered;
  if (
    !first ||
    closest(first, '[role=grid], [role=tablist], [class*=calendar i], [class*=datepicker i], [class*=step i]')
  )
    return undefined;
  const bar = closest(first, PAGER) ?? barOf(first, rows);
  const all = holdersIn(bar, (raw) => /^(page\s+)?\d+$/i.test(raw), MOST_PAGE_NUMBERS + 1).filter(
    (holder) => !holder.matches('input') && !rows.some((row) => contains(row, holder)),
  );
  const valueOf = (holder: Element): number => Number(/\d+/.exec(pieceOf(holder))?.[0]);
  const controlOf = (holder: Element): Element | undefined => numbered.find((control) => contains(control, holder));
  // Counters, such as those of likes and followers, also stand side by side. They have words between them.
  const countsUp = (holder: Element, at: number): boolean => {
    const before = all[at - 1];
    return before ? valueOf(holder) > valueOf(before) && !hasWordsBetween(before, holder) : valueOf(holder) === 1;
  };
  if (all.length > MOST_PAGE_NUMBERS || !(bar.matches(PAGER) || all.every(countsUp))) return undefined;
  const isMarked = (holder: Element): boolean =>
    lineage(holder).some((at) => at !== bar && contains(bar, at) && at.matches(CURRENT) && numberIn(at) > 0);
  const current =
    all.find(isMarked) ??
    all.find((holder) => holder !== bar && (!controlOf(holder) || isOff(controlOf(holder) as Element)));
  return current && (numbered.find((control) => numberIn(control) === valueOf(current) + 1) ?? null);
}

/** A pager belongs to the list just before it or, with none there, to the one after it. */
function isOurs(control: Element, rows: Element[], scope: Element): boolean {
  const first = rows[0] as Element;
  const ours = parentOf(first) as Element;
  const isLikeOurs = (row: Element): boolean =>
    row.matches('tbody > tr, [role=row]') ||
    (row.className === first.className && row.parentElement?.className === ours.className && areAlike(row, first));
  const others = queryAll(`tbody > tr, [role=row], ${CSS.escape(first.localName)}`, scope).filter(
    (row) =>
      !contains(row, control) &&
      !contains(row, first) &&
      isLikeOurs(row) &&
      !contains(closest(first, 'table, [role=grid], [role=table]') ?? ours, row) &&
      !rows.some((own) => contains(own, row)) &&
      !contains(barOf(control, rows), row) &&
      isVisible(row),
  );
  const last = rows.at(-1) as Element;
  return precedes(last, control)
    ? !others.some((row) => precedes(last, row) && precedes(row, control))
    : !others.some((row) => precedes(row, first));
}

/** `null` says that the list has a pager, which is at its end. */
export function wayByPress(rows: Element[]): Way | null | undefined {
  const own = new Set(rows);
  const last = rows.at(-1) as Element;
  let searched: Element | undefined;
  for (const scope of lineage(last).slice(1, REACH)) {
    const controls = queryAll(PRESSABLE, scope).filter(
      (control) =>
        !(searched && contains(searched, control)) &&
        (control.textContent?.trim().length ?? 0) <= LONGEST_LABEL &&
        !lineage(control).some((at) => own.has(at)) &&
        !control.querySelector(PRESSABLE) &&
        isVisible(control),
    );
    const belongs = (control: Element): boolean => isOurs(control, rows, scope);
    const more = controls.find((control) => precedes(last, control) && isMore(control) && belongs(control));
    const next = controls.filter((control) => isNext(control, rows) && belongs(control));
    const numbered = controls.filter((control) => numberIn(control) > 0 && belongs(control));
    const control = more ?? next.find((each) => !isOff(each)) ?? next[0] ?? nextNumber(numbered, rows);
    if (control === null || (control && isOff(control))) return null;
    if (control) return { kind: more ? 'more' : 'next', id: idOf(control), sends: sends(control) || undefined };
    // What floats over the page has nothing to do with the page's pager.
    if (scope.matches(`${DIALOGS}, [role=listbox], [role=menu], main, nav`)) break;
    searched = scope;
  }
  return undefined;
}

export const isMore = (control: Element): boolean => labelsOf(control).some((label) => MORE.test(label));
