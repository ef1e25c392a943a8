// Which fields belong together, on pages that use <form> and on those that do not.
import { DIALOGS } from '../dom/state.ts';
import { closest, contains, parentOf } from '../dom/tree.ts';
import { widgetsIn } from '../fields/widgets.ts';

const HOLDERS = `form, [role=form], [role=search], ${DIALOGS}`;
const PAGE_CHROME = 'header, nav, footer, [role=banner], [role=navigation]';

/** Fields in no form or dialog count as one form: the smallest box that holds them all. */
function boxAround(fields: Element[]): Element {
  let box = parentOf(fields[0] as Element) ?? document.body;
  for (const field of fields) while (!contains(box, field)) box = parentOf(box) ?? document.documentElement;
  return box;
}

/** Each form with its fields, the largest form first. */
export function groupByForm<Field>(fields: Field[], elementFor: (field: Field) => Element): Map<Element, Field[]> {
  const groups = new Map<Element | undefined, Field[]>();
  for (const field of fields) {
    const element = elementFor(field);
    const holder = (element as HTMLInputElement).form ?? closest(element, HOLDERS) ?? closest(element, PAGE_CHROME);
    (groups.get(holder) ?? groups.set(holder, []).get(holder))?.push(field);
  }
  const bySize = [...groups].sort(([, a], [, b]) => b.length - a.length);
  return new Map(bySize.map(([holder, members]) => [holder ?? boxAround(members.map(elementFor)), members]));
}

export const formsOnPage = (): Element[] => [...groupByForm(widgetsIn(), ({ element }) => element).keys()];
