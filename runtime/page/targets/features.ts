// Reads an element's features. fingerprint.ts says what they look like.
import { clip, looksGenerated, tidy } from '../../base/text.ts';
import { nameOf, roleOf } from '../dom/names.ts';
import { parentOf } from '../dom/tree.ts';
import { nameFeatures } from './fingerprint.ts';

const NEAR_LEVELS = 3;
const MOST_CLASSES = 6;
const MOST_CONTEXT = 40;
const STATE_CLASS =
  /hover|focus|active|selected|highlight|open|visible|show|hidden|expanded|collapsed|dirty|touched|pristine|valid|error|animat|transition|enter|loading|checked|disabled|changed|current|empty|filled|\b(odd|even|first|last|row\d|in)$/i;
const AUTHORED = /^(name|type|placeholder|for|rel|formaction|action|data-(test|qa|cy)[\w-]*)$/;
const OTHER_DATA =
  /^data-(?!v-|state|react|headlessui|radix|highlighted|focus|hover|active|selected|pressed|rac$|index|slate)/;
const TELLING_TAGS = /^(form|dialog|nav|header|footer|main|aside|table|thead|tbody|tfoot|fieldset|details|svg)$/;
/** Frameworks number every element in the order of drawing, whether or not it stands for a record. */
export const FRAMEWORK_ID =
  /^(react-aria|radix-|headlessui-|mui-|ember\d|ui-id-|ext-gen|mat-[a-z-]+\d|rc_select_)|[:«_]r_?\w{1,6}[:»_]$/;
const HEADINGS = 'h1, h2, h3, h4, h5, h6, legend, caption, summary, [role=heading]';

/** Parts of an id that a program made up become `#`. */
const shapeOf = (value: string): string =>
  value
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi, '0')
    .replace(/[:«_]r_?\w{1,6}?[:»_]/gi, '0')
    .replace(/[a-z\d]+/gi, (token) => (looksGenerated(token) ? '#' : token.replace(/\d+/g, '#')));

function identifier(prefix: string, value: string): string[] {
  const shape = shapeOf(value);
  if (shape === value) return [prefix + value];
  const isCounted = !/\d{3}/.test(value) && !FRAMEWORK_ID.test(value) && shape === value.replace(/\d+/g, '#');
  return [...(isCounted ? [prefix + value] : []), ...(/[a-z]/i.test(shape) ? [`${prefix}~${shape}`] : [])];
}

function linkShape(href: string): string {
  const [path = '', query] = href.replace(/^https?:\/\/[^/]+/, '').split('?');
  const keys = query ? `?${[...new URLSearchParams(query).keys()].sort().join('&')}` : '';
  const shape = shapeOf(path.split('/').slice(-3).join('/'));
  // A link to a record gains a query on a later page of its list, to remember the way back.
  return /(^|\/)#(\/|$)/.test(shape) && !path.startsWith('#') ? shape : shape + keys;
}

/** What the element's own markup says about it. */
function markupOf(element: Element): string[] {
  const features: string[] = [];
  for (const { name, value } of element.attributes) {
    if (name === 'open' && element.localName === 'details') features.push(':open');
    if (name === 'class' || !value || value.length > 120) continue;
    if (name === 'id') features.push(...identifier('#', value));
    else if (name === 'role') features.push(`role=${value}`);
    else if (name === 'href' || name === 'action') features.push(`@${name}=${linkShape(value)}`);
    else if (AUTHORED.test(name)) features.push(...identifier(`@${name}=`, value));
    else if (/^aria-(selected|current|expanded)$/.test(name)) features.push(`:${name}=${value}`);
    else if (OTHER_DATA.test(name) && /^[a-z][a-z_.-]{1,40}$/.test(value) && value !== 'true' && value !== 'false')
      features.push(`@${name}=${value}`);
  }
  let classes = 0;
  for (const name of element.classList) {
    if (STATE_CLASS.test(name)) features.push(`:${name}`);
    else if (classes++ < MOST_CLASSES) features.push(`.${name}`);
  }
  return features;
}

function iconOf(element: Element): string[] {
  const icon = element.childElementCount <= 4 ? element.querySelector('svg, i, img, [class*=icon]') : null;
  if (!icon) return [];
  const reference =
    icon.querySelector('use')?.href.baseVal || icon.getAttribute('data-icon') || icon.getAttribute('data-testid');
  const classes = [...icon.classList].filter((name) => !STATE_CLASS.test(name)).join(' ');
  const mark = reference || classes || icon.querySelector('path')?.getAttribute('d')?.slice(0, 24);
  return mark ? [`icon=${clip(mark, 80)}`] : [];
}

/** The header of the table column that a cell is in or, lacking one, its position. */
export function columnOf(cell: Element): string | undefined {
  if (cell instanceof HTMLTableCellElement) {
    const table = cell.closest('table');
    const first = table?.tHead?.rows[table.tHead.rows.length - 1] ?? table?.rows[0];
    const header = first !== cell.parentElement && first?.cells[cell.cellIndex];
    const isHeader = header && (header.localName === 'th' || first.parentElement?.localName === 'thead');
    return (isHeader && clip(tidy(header.innerText).toLowerCase(), 60)) || String(cell.cellIndex + 1);
  }
  if (!/^(grid)?cell$/.test(cell.role ?? '') || !cell.parentElement) return undefined;
  const index = [...cell.parentElement.children].indexOf(cell);
  const header = cell.closest('[role=grid], [role=table], [role=treegrid]')?.querySelectorAll('[role=columnheader]')[
    index
  ];
  return clip(tidy(header?.textContent ?? '').toLowerCase(), 60) || String(index + 1);
}

function frameFeatures(): string[] {
  if (window === top) return [];
  const owner = window.frameElement;
  const marks = owner ? markupOf(owner).filter((mark) => !mark.startsWith(':')) : [linkShape(location.pathname)];
  return marks.map((mark) => `frame=${mark}`);
}

/** Reads features, remembering what it has read. Make one for each look at the page. */
export class FeatureReader {
  private readonly markup = new Map<Element, string[]>();
  /** Every row asks about its table, and looking for an icon in that reads all the rows. */
  private readonly owned = new Map<Element, string[]>();
  private readonly asAncestor = new Map<Element, string[]>();

  /** Cheap features: the element's own, without its name. */
  own(element: Element): string[] {
    let features = this.owned.get(element);
    if (!features) this.owned.set(element, (features = this.readOwn(element)));
    return features;
  }

  /** The features of the ancestors below `limit`, or of all of them. */
  context(element: Element, limit?: Element): string[] {
    const seen = new Set<string>();
    const features: string[] = [];
    let level = 0;
    for (
      let at = parentOf(element);
      at && at !== limit && element !== limit && at !== document.body;
      at = parentOf(at)
    ) {
      const near = ++level <= NEAR_LEVELS;
      for (const mark of level === 1 ? [`tag=${at.localName}`, ...this.ancestor(at)] : this.ancestor(at)) {
        if (!seen.has(mark) && (near || !mark.startsWith(':') || /active|selected|current/.test(mark)))
          features.push((near ? '^' : '^^') + mark);
        seen.add(mark);
      }
    }
    return limit ? features : [...features, ...sectionOf(element), ...frameFeatures()];
  }

  /** Everything known about the element. */
  all(element: Element, name: string = nameOf(element)): string[] {
    const role = roleOf(element);
    return [
      ...new Set([
        ...this.own(element),
        ...(role === 'generic' ? [] : [`role=${role}`]),
        ...nameFeatures(name),
        ...this.context(element),
      ]),
    ];
  }

  private readOwn(element: Element): string[] {
    const value = element.matches('button, [type=submit], [type=radio]') ? element.getAttribute('value') : null;
    const column = columnOf(element);
    return [
      `tag=${element.localName}`,
      ...this.markupOf(element),
      ...iconOf(element),
      ...(value && /^[a-z_-]{1,30}$/i.test(value) ? [`@value=${value}`] : []),
      ...(column ? [`column=${column}`] : []),
    ];
  }

  private markupOf(element: Element): string[] {
    let features = this.markup.get(element);
    if (!features) this.markup.set(element, (features = markupOf(element)));
    return features;
  }

  private ancestor(element: Element): string[] {
    let features = this.asAncestor.get(element);
    if (!features) {
      const column = columnOf(element);
      const tag =
        TELLING_TAGS.test(element.localName) || element.localName.includes('-') ? [`tag=${element.localName}`] : [];
      features = [...tag, ...this.markupOf(element), ...(column ? [`column=${column}`] : [])];
      this.asAncestor.set(element, features);
    }
    return features;
  }
}

/** The heading that the element stands under. */
function sectionOf(element: Element): string[] {
  for (let at: Element | null = element; at && at !== document.body; at = parentOf(at)) {
    let before = at.previousElementSibling;
    for (let reach = 0; before && reach < 30; reach++, before = before.previousElementSibling) {
      const isWrapper =
        before.childElementCount <= 3 &&
        before.firstElementChild?.matches(HEADINGS) &&
        !before.querySelector('input, table, ul');
      const heading = before.matches(HEADINGS) ? before : isWrapper ? before.firstElementChild : null;
      const text = tidy(heading?.textContent ?? '');
      if (text) return [`section=${clip(text, 60)}`];
    }
  }
  return [];
}

/** Keeps a fingerprint small: the nearest ancestors say the most, and ids and roles say more than classes. */
export function trimmed(features: string[]): string[] {
  let context = 0;
  return features.filter(
    (feature) => !feature.startsWith('^') || ++context <= MOST_CONTEXT || !/^\^+[.:]/.test(feature),
  );
}
