// A widget is one field as a person sees it, however many elements it is made of.
import { closest, contains, controlOf, lineage, queryAll } from '../dom/tree.ts';
import { opensCalendar } from './calendar.ts';
import { inputOf, isLookalike, LOOKALIKES, TEXT_BOXES, triggerOf } from './dropdowns.ts';
import { cellsAround, fieldOf, kindOf } from './kinds.ts';
import { memoized } from './memo.ts';
import {
  CHECKBOXES,
  commonAncestor,
  GROUPS,
  isShown,
  OPENERS,
  partsIn,
  RADIOS,
  STEPPERS,
  TRIGGERS,
  WIDGET_PARTS,
} from './parts.ts';

export type WidgetKind =
  | 'text'
  /** The browser's own date, time, colour and range inputs. */
  | 'picker'
  | 'editor'
  | 'select'
  | 'toggle'
  | 'file'
  | 'radios'
  | 'checkboxes'
  | 'dropdown'
  | 'listbox'
  | 'slider'
  /** A code with one input for each character. */
  | 'cells'
  /** A date or time with one box for each unit. */
  | 'segments';

export interface Widget {
  kind: WidgetKind;
  /** What stands for the whole. */
  element: Element;
  /** The buttons of a group, or the boxes of a code or date. */
  parts: Element[];
}

/** More checkboxes than this pick the rows of a list, and answer no one question. */
const MOST_CHECKBOXES = 300;
const DROP_ZONES = '[class*=dropzone i], [class*=drop-zone i], [class*=droparea i], [class*=drop-area i], [ondrop]';

/** The first part of each group, by the element that stands for it. */
const firstParts = new WeakMap<Element, Element>();

const single = (kind: WidgetKind, element: Element): Widget => ({ kind, element, parts: [element] });

function gather(kind: WidgetKind, parts: Element[]): Widget {
  const holder = commonAncestor(parts);
  const members = new Set(parts);
  const holdsOthers = partsIn(holder).some(
    (part) => !members.has(part) && isShown(part) && !parts.some((own) => contains(own, part)),
  );
  if (!holdsOthers) firstParts.set(holder, parts[0] as Element);
  return { kind, element: holdsOthers ? (parts[0] as Element) : holder, parts };
}

const inputsByName = memoized((owner: Node) => {
  const byName = new Map<string, Element[]>();
  const inputs = owner instanceof HTMLFormElement ? owner.elements : (owner as Document).querySelectorAll('input');
  for (const input of inputs as Iterable<HTMLInputElement>) {
    const key = `${input.type} ${input.name}`;
    if (!input.name || (input.form ?? owner) !== owner) continue;
    if (!byName.get(key)?.push(input)) byName.set(key, [input]);
  }
  return byName;
});

/** The buttons of a group that holds nothing else. */
const buttonsIn = memoized((group: Element): Element[] => {
  // A component's own children are outside the shadow root that holds its group.
  const inside = partsIn((group.getRootNode() as ShadowRoot).host ?? group).filter(
    (part) => contains(group, part) && isShown(part),
  );
  const [radios, boxes] = [
    inside.filter((part) => part.matches(RADIOS)),
    inside.filter((part) => part.matches(CHECKBOXES)),
  ];
  return group.matches('[role=radiogroup]') || radios.length === inside.length
    ? radios
    : boxes.length === inside.length
      ? boxes
      : [];
});

function groupOf(button: Element): Widget {
  const kind = button.matches(RADIOS) ? 'radios' : 'checkboxes';
  const { form, type, name } = button as HTMLInputElement;
  let parts = inputsByName(form ?? button.getRootNode()).get(`${type} ${name}`) ?? [];
  const group = closest(button, GROUPS) ?? (button.matches('[role=radio]') ? button.parentElement : undefined);
  if (parts.length < 2 && group) parts = buttonsIn(group);
  const isGroup = parts.length > 1 && (kind === 'radios' || parts.length <= MOST_CHECKBOXES) && parts.includes(button);
  return isGroup ? gather(kind, parts) : single(kind === 'radios' ? kind : 'toggle', button);
}

function stepperOf(stepper: Element): Widget {
  const group = stepper.matches('[role=spinbutton]') && closest(stepper, '[role=group]');
  const segments = group ? queryAll('[role=spinbutton]', group) : [];
  return segments.length > 1 ? gather('segments', segments) : single('slider', stepper);
}

/** The widget that a field, or a part of one, belongs to. */
function widgetAround(part: Element): Widget | undefined {
  if (part.matches(`${RADIOS}, ${CHECKBOXES}`)) return groupOf(part);
  if (part.matches(STEPPERS)) return stepperOf(part);
  if (part.matches(OPENERS) && opensCalendar(part)) return single('dropdown', part);
  const cells = cellsAround(part);
  if (cells) return gather('cells', cells);
  const field = fieldOf(part);
  const trigger = (!field || kindOf(field) !== 'editor') && !opensCalendar(part) && triggerOf(part);
  if (trigger) return single('dropdown', trigger);
  if (field) return single(kindOf(field) as WidgetKind, field);
  const zone = lineage(part).findLast((at) => at.matches(DROP_ZONES));
  if (zone && !queryAll(`[type=file], ${TEXT_BOXES}`, zone).length) return single('file', zone);
  const list = closest(part, '[role=listbox]');
  return list && single('listbox', list);
}

/** The list of a dropdown is no field of its own. */
function isPopupList({ kind, element }: Widget): boolean {
  if (kind !== 'listbox') return false;
  const owners = element.id && `[aria-controls~="${CSS.escape(element.id)}"], [aria-owns~="${CSS.escape(element.id)}"]`;
  return (
    (owners && queryAll(owners).some((owner) => owner.matches(TRIGGERS))) ||
    closest(element, TRIGGERS) !== undefined ||
    !element.querySelector('[role=option], slot')
  );
}

const couldBeField = (element: Element): boolean =>
  element.matches(`${WIDGET_PARTS}, ${OPENERS}, ${DROP_ZONES}`) || isLookalike(element);

/** A switch may hold the checkbox that sends its value, and what looks like a dropdown a plain `select`. */
const isSameAs = ({ kind, element }: Widget, before?: Widget, after?: Widget): boolean =>
  (kind === 'toggle' && before?.kind === 'toggle' && before.element.contains(element)) ||
  (kind === 'dropdown' && after?.kind === 'select' && element.contains(after.element) && !element.matches(TRIGGERS));

/** The widgets that a person sees, in the order of the page. A file input counts even when it is hidden. */
export function widgetsIn(scope?: Element): Widget[] {
  const seen = new Set<Element>();
  const all = queryAll(`${WIDGET_PARTS}, ${OPENERS}, ${LOOKALIKES}, ${DROP_ZONES}`, scope).flatMap((part) => {
    const isWanted =
      !seen.has(part) && couldBeField(part) && (part.matches('[type=file]:not(body > *)') || isShown(part));
    const widget = isWanted ? widgetAround(part) : undefined;
    if (!widget || widget.parts.some((own) => seen.has(own)) || isPopupList(widget)) return [];
    for (const own of widget.parts) seen.add(own);
    return [widget];
  });
  const widgets = all.filter((widget, at) => !isSameAs(widget, all[at - 1], all[at + 1]));
  const hosted = ({ element }: Widget): Element =>
    lineage(element).find((at) => at.getRootNode() === document) ?? element;
  if (widgets.every(({ element }) => element.getRootNode() === document)) return widgets;
  return widgets.sort((a, b) =>
    hosted(a).compareDocumentPosition(hosted(b)) & Node.DOCUMENT_POSITION_PRECEDING
      ? 1
      : hosted(a) === hosted(b)
        ? 0
        : -1,
  );
}

/** The widget that `element` is, belongs to, labels, or holds alone. */
export function widgetOf(element: Element): Widget | undefined {
  const first = firstParts.get(element);
  if (first?.isConnected) return widgetAround(first);
  const control = controlOf(element) ?? element;
  // An editor takes the place of the textarea that it hides.
  const standIn =
    control.matches('textarea') &&
    !isShown(control) &&
    !closest(control, '[class*=editor i]') &&
    control.nextElementSibling;
  const editor = standIn ? widgetsIn(standIn).find(({ kind }) => kind === 'editor') : undefined;
  const around = editor ?? widgetAround(control);
  if (around) return around;
  const inside = widgetsIn(element);
  return inside.length === 1 ? inside[0] : undefined;
}

/** With `plain`, the input of a dropdown is taken as just a text box. */
export function widgetToSet(element: Element, { plain }: { plain?: boolean }): Widget | undefined {
  const widget = widgetOf(element);
  if (!plain || widget?.kind !== 'dropdown') return widget;
  const input = element.matches(TEXT_BOXES) ? element : inputOf(widget.element);
  return input ? single('text', input) : widget;
}
