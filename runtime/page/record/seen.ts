// Describes an element as it is just before it is acted on.
import { clip, tidy } from '../../base/text.ts';
import { idOf } from '../dom/handles.ts';
import { nameOf, roleOf } from '../dom/names.ts';
import { CONTROLS } from '../dom/state.ts';
import { textOf } from '../dom/text.ts';
import { closest, contains, controlOf, lineage, queryAll } from '../dom/tree.ts';
import { describeField } from '../fields/describe.ts';
import { boxOf, isInPopup } from '../fields/dropdowns.ts';
import { fieldOf, isSecretField, kindOf, valueOf } from '../fields/kinds.ts';
import { rowHeadingOf, withoutMarks } from '../fields/labels.ts';
import { TRIGGERS, wrappersOf } from '../fields/parts.ts';
import { FeatureReader, trimmed } from '../targets/features.ts';
import { credit, fitOf, isContext, isName, share, valueIn, weightOf } from '../targets/fingerprint.ts';
import { kinshipOf } from '../targets/labels.ts';
import { isShown } from '../targets/locate.ts';
import { leadToSamePlace } from '../targets/records.ts';
import { couldHaveBeen } from '../targets/repair.ts';
import { filledSearches } from '../targets/searches.ts';
import { appearedAfterMs, isOld } from '../watch.ts';
import { captionOf } from './caption.ts';
import type { FieldFacts, Rival, Seen } from './events.ts';
import { wasHidden } from './hidden.ts';
import { scopesOf } from './scopes.ts';

const MOST_COMPARED = 120;
const MOST_RIVALS_PER_DEPTH = 5;
const DROPDOWN_REACH = 4;
const LABEL_REACH = 6;

/** On a large page, the nearest look-alikes and an even sample of the rest. */
function sampleAround(elements: Element[], target: Element): Element[] {
  const centre = elements.indexOf(target);
  const stride = Math.ceil((elements.length * 2) / MOST_COMPARED);
  return elements.filter(
    (_, index) =>
      elements.length <= MOST_COMPARED || Math.abs(index - centre) <= MOST_COMPARED / 4 || index % stride === 0,
  );
}

function rivalsOf(target: Element, features: string[], reader: FeatureReader): Rival[] {
  const unnamed = { features: features.filter((feature) => !isName(feature)), rivals: [] };
  const marks = unnamed.features.filter((feature) => !isContext(feature) && !feature.startsWith('role='));
  const name = features.find(isName);
  const line = lineage(target);
  const sameTag = queryAll(CSS.escape(target.localName));
  const alike = sameTag.filter(
    (element) =>
      element === target || sameTag.length <= MOST_COMPARED || share(marks, new Set(reader.own(element))) >= 0.3,
  );
  const rivals = new Map<string, Rival>();
  const label = valueIn(features, 'name=');
  // A link may be taken for a button of the same name once the button has gone.
  const mayShareName = label ? queryAll(CONTROLS).filter(couldHaveBeen({ role: roleOf(target), name: label })) : [];
  for (const element of new Set([...sampleAround(alike, target), ...sampleAround(mayShareName, target)])) {
    if (line.includes(element) || contains(target, element) || !isShown(element) || leadToSamePlace(target, element))
      continue;
    const has = new Set(reader.all(element, name ? nameOf(element) : ''));
    const { own, context } = fitOf(unnamed, has);
    const kinship = label && !has.has(`name=${label}`) && kinshipOf(label, valueIn([...has], 'name=') ?? '');
    const isNamesake = kinship === 'same' || kinship === 'near' || undefined;
    if (!(name && has.has(name)) && !isNamesake && (own < 0.3 || context < 0.3)) continue;
    const lacks = features.filter((feature) => credit(feature, has) === 0);
    const depth = line.findIndex((ancestor) => contains(ancestor, element));
    const key = `${depth} ${lacks.join()} ${isNamesake}`;
    const rival = rivals.get(key) ?? { lacks, isNamesake, depth, count: 0, before: 0 };
    rival.count++;
    if (target.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING) rival.before++;
    rivals.set(key, rival);
  }
  // Those that a name does not tell from the target matter most.
  const distance = ({ lacks, isNamesake }: Rival): number =>
    lacks.reduce((sum, feature) => sum + weightOf(feature), lacks.some(isName) && !isNamesake ? 1000 : 0);
  const closestFirst = [...rivals.values()].sort((a, b) => distance(a) - distance(b));
  return closestFirst.filter(
    (rival, index) =>
      closestFirst.slice(0, index).filter(({ depth }) => depth === rival.depth).length < MOST_RIVALS_PER_DEPTH,
  );
}

/** Radio buttons, and checkboxes that share a name, are the choices of one question. */
export function isChoice(field: Element): boolean {
  if (kindOf(field) === 'radio') return true;
  const { name, type, form } = field as HTMLInputElement;
  return (
    type === 'checkbox' &&
    name !== '' &&
    queryAll(`[type=checkbox][name="${CSS.escape(name)}"]`, form ?? undefined).length > 1
  );
}

/** A form's label that is not linked to its field. In a list, such a text is a record's. */
const hasLooseLabel = (field: Element, text: string): boolean =>
  closest(field, 'form') !== undefined &&
  !closest(field, 'li, [role=row]') &&
  wrappersOf(field, LABEL_REACH).some(
    (at) => withoutMarks(tidy(at.querySelector('label')?.innerText ?? '')).toLowerCase() === text.toLowerCase(),
  );

function factsOf(field: Element): FieldFacts {
  const value = isSecretField(field) ? undefined : valueOf(field);
  const { label, multiple } = describeField(field) ?? { label: '' };
  return {
    kind: kindOf(field),
    label: clip(captionOf(field, label), 120),
    isNamedByNeighbour:
      !field.matches('[aria-label], [aria-labelledby], [placeholder], [title]') &&
      !(field as HTMLInputElement).labels?.length &&
      !hasLooseLabel(field, label) &&
      !(label && rowHeadingOf(field) === label),
    type: field instanceof HTMLInputElement ? field.type : '',
    multiple: Boolean(multiple),
    initial: typeof value === 'string' ? clip(value, 5000) : undefined,
    isChoice: isChoice(field),
  };
}

/** The closed dropdown that a press on `element` opens. Some libraries put the role on an input deep inside its box. */
function dropdownAt(element: Element): Element | undefined {
  const around = lineage(element).slice(0, DROPDOWN_REACH);
  const trigger = around.map((at) => at.querySelector(TRIGGERS)).find(Boolean);
  if (!trigger || isInPopup(element, trigger)) return undefined;
  const box = boxOf(trigger);
  return contains(box, element) || (contains(element, box) && textOf(element) === textOf(box)) ? trigger : undefined;
}

const floats = (element: Element): boolean =>
  lineage(element)
    .slice(0, 10)
    .some((at) => /absolute|fixed/.test(getComputedStyle(at).position));

/** `isBrief` leaves out the records around it, for a field that was not used. */
export function see(element: Element, isBrief = false): Seen {
  const reader = new FeatureReader();
  const field = controlOf(element) ?? fieldOf(element);
  const name = nameOf(element);
  const features = trimmed(reader.all(element, name));
  const dropdown = field ? undefined : dropdownAt(element);
  const caption = captionOf(field ?? dropdown ?? element, (dropdown && describeField(dropdown)?.label) || name);
  const link = closest(element, 'a[href]') as HTMLAnchorElement | undefined;
  return {
    id: idOf(element),
    role: roleOf(element),
    name,
    caption: caption === name ? undefined : caption,
    features,
    rivals: rivalsOf(element, features, reader),
    scopes: isBrief ? [] : scopesOf(element, features, reader),
    isOld: isOld(element),
    wasHidden: wasHidden(element) || undefined,
    appearsMs: appearedAfterMs(element),
    floats: floats(element),
    isDropdown: dropdown && true,
    isUnfiltered: !isBrief && !filledSearches().length,
    href:
      typeof link?.href === 'string' && !/^(#|javascript:.*|)$/.test(link.getAttribute('href') ?? '')
        ? link.href
        : undefined,
    origin: self.origin,
    inFrame: window !== top,
    field: field && factsOf(field),
  };
}
