// Finds the larger gestures in planned steps: a list of values, a choice from a dropdown, a shortcut to an address.
import { words } from '../../runtime/base/text.ts';
import { placeholdersIn } from '../../runtime/operations/address.ts';
import type { Step, Text } from '../../runtime/operations/manifest.ts';
import { isContext, isName, valueIn } from '../../runtime/page/targets/fingerprint.ts';
import type { Trace } from '../record/trace.ts';
import { replayablePath } from './addresses.ts';
import { type Draft, type Parameters, plainLabel } from './parameters.ts';
import type { Planned, Planner } from './planner.ts';

const DATE_LABEL = /date|day|time|\b(due|when|start|end|from|until|to|deadline|expir|born|birth)/i;

const namesIn = (text?: Text | boolean): string[] =>
  Array.isArray(text) ? text.flatMap((piece) => (typeof piece === 'string' ? [] : piece.param)) : [];

/** The parameters that a step uses. */
export function parametersIn(step: Step): string[] {
  if (step.action === 'open') return placeholdersIn(step.path);
  const targets = ['target' in step ? step.target : undefined, 'to' in step ? step.to : undefined];
  const texts = targets.flatMap((target) => [target?.name, target?.text, ...(target?.item ?? [])]);
  return [...texts, 'value' in step ? step.value : undefined, step.dialog?.text].flatMap(namesIn);
}

/** The same for steps that do the same thing to the same control, or to its counterpart in another record. */
function shapeOf({ step, source, bound }: Planned): string {
  const { features = [], id } = source?.target ?? {};
  const isPick = bound?.text !== undefined || bound?.item !== undefined;
  const marks = features.filter(
    (feature) => !isContext(feature) && !isName(feature) && /^(tag=|role=|@name=|@type=)/.test(feature),
  );
  const place = features.filter((feature) => /^\^+(#|role=|tag=)/.test(feature) && !/\d/.test(feature)).slice(0, 3);
  return [step.action, source?.key, source?.document, ...(isPick ? [...marks, ...place] : [id])].join();
}

const usesAsValue = ({ step }: Planned, name: string): boolean => parametersIn(step).includes(name);

/** With no hints: the same gesture made for several values in a row is one parameter that takes a list. */
function joinRepeatedValues(planned: Planned[], parameters: Parameters): void {
  const firstUseOf = new Map(
    planned.flatMap(({ step }, index) => parametersIn(step).map((name) => [name, index] as const)).reverse(),
  );
  const firstUses = parameters.all.flatMap((draft) => {
    const index = firstUseOf.get(draft.name) ?? -1;
    const first = planned[index];
    const isRepeatable =
      first?.source &&
      (first.step.action !== 'fill' ||
        first.source?.consumed ||
        first.step.value === true ||
        first.source?.target?.role === 'combobox');
    return isRepeatable && !draft.isHinted && draft.type === 'string' && !draft.kind
      ? [{ draft, index, shape: shapeOf(first) }]
      : [];
  });
  const joinedTo = new Map<string, string>();
  const runs: Draft[][] = [];
  for (const [position, { draft, index, shape }] of firstUses.entries()) {
    const before = firstUses[position - 1];
    if (before?.shape === shape && index - before.index <= 3) runs.at(-1)?.push(draft);
    else runs.push([draft]);
  }
  for (const [list, ...others] of runs) {
    if (!list || !others.length) continue;
    parameters.joinInto(list, others);
    for (const { name } of others) joinedTo.set(name, list.name);
  }
  const renamed = (key: string, value: string): string => (key === 'param' && joinedTo.get(value)) || value;
  if (joinedTo.size) for (const each of planned) each.step = JSON.parse(JSON.stringify(each.step, renamed));
}

/** The steps for a list's first value are kept and run for each value. Those for its other values go. */
export function loopOverLists(planned: Planned[], parameters: Parameters): Planned[] {
  joinRepeatedValues(planned, parameters);
  let steps = planned;
  for (const { name } of parameters.all.filter(({ type }) => type === 'array')) {
    const takesWholeList = ({ step }: Planned): boolean =>
      step.action === 'upload' || step.action === 'choose' || step.when === name;
    const uses = steps.flatMap((each, index) => (usesAsValue(each, name) && !takesWholeList(each) ? index : []));
    let [start] = uses;
    if (start === undefined) continue;
    const shapeAt = (index: number): string | undefined => steps[index] && shapeOf(steps[index]);
    const rounds = uses.filter((index) => shapeAt(index) === shapeAt(start as number));
    const isTag = steps[start]?.source?.consumed === true;
    const length = (rounds[1] ?? (uses.at(-1) as number) + 1 + Number(isTag && uses.length === 1)) - start;
    let end = (rounds.at(-1) as number) + length;
    // A round may begin before its value is used, with the click that opens the list.
    while (
      start > 0 &&
      shapeAt(end - 1) !== shapeAt(start + length - 1) &&
      shapeAt(start - 1) === shapeAt(start + length - 1)
    )
      [start, end] = [start - 1, end - 1];
    const round = steps.slice(start, start + length).map((each) => ({ ...each, step: { ...each.step, each: name } }));
    steps = [...steps.slice(0, start), ...round, ...steps.slice(end)];
  }
  return steps;
}

/** Open, type and choose become one choice. */
export function joinChoices(planned: Planned[]): Planned[] {
  const joined: Planned[] = [];
  for (const each of planned) {
    const { step, source } = each;
    const [name] = step.action === 'click' && !step.target.item && !step.dialog ? namesIn(step.target.text) : [];
    const isOption = source?.target?.role === 'option' || (source?.target?.floats === true && !source.target.href);
    const typing = joined.at(-1)?.step;
    const search =
      typing?.action === 'fill' && name && JSON.stringify(typing.value) === JSON.stringify([{ param: name }])
        ? typing.target
        : undefined;
    const before = joined.at(search ? -2 : -1);
    const isOpener =
      before?.step.action === 'click' &&
      !before.step.target.text &&
      !before.step.dialog &&
      before.source?.document === source?.document &&
      before.source?.target?.floats !== undefined;
    const opener = isOpener && before.step.action === 'click' ? before.step.target : undefined;
    const target = opener ?? search;
    if (step.action !== 'click' || !name || !isOption || !target) {
      joined.push(each);
      continue;
    }
    joined.length -= Number(search !== undefined) + Number(opener !== undefined);
    joined.push({
      ...each,
      step: { action: 'choose', target, value: [{ param: name }], search, option: step.target.ref },
    });
  }
  return joined;
}

/** Fields of the same form that were left alone become optional parameters. */
export function addOptionalFields(planned: Planned[], planner: Planner, parameters: Parameters): Planned[] {
  const used = new Set(planned.map(({ source }) => `${source?.document} ${source?.target?.id}`));
  const labels = new Set(
    planned.map(({ source }) => `${source?.document} ${source?.target?.field?.label ?? source?.target?.name}`),
  );
  const steps: Planned[] = [];
  for (const each of planned) {
    const untouched = each.source?.untouched ?? [];
    const optional = untouched.flatMap((seen): Planned[] => {
      const { kind, label, multiple, type: inputType } = seen.field ?? { kind: 'dropdown', label: seen.name };
      const key = `${each.source?.document} ${seen.id}`;
      if (
        used.has(key) ||
        labels.has(`${each.source?.document} ${label}`) ||
        !plainLabel(label) ||
        parameters.labelOf(seen) !== plainLabel(label)
      )
        return [];
      used.add(key);
      const type = multiple ? 'array' : kind === 'toggle' ? 'boolean' : inputType === 'number' ? 'number' : 'string';
      // A sentence makes a poor name, and so does a label that several fields share.
      const isPoor =
        words(label).length > 4 || untouched.some((other) => other !== seen && other.field?.label === label);
      const authored = isPoor ? valueIn(seen.features, '@name=') : undefined;
      const draft = parameters.add(
        authored ?? (isPoor && kind === 'file' ? 'file' : plainLabel(label)),
        { type, required: false, kind: kind === 'file' ? 'file' : undefined },
        'field',
      );
      const isChoice =
        type !== 'boolean' && type !== 'number' && (!/^(text|editor|picker)$/.test(kind) || seen.role === 'combobox');
      // Nothing shows that the app sends a box with no name. A date may be sent in any form.
      const isText = type === 'string' && kind === 'text' && !isChoice && !DATE_LABEL.test(label);
      draft.mustBeSent = isText && valueIn(seen.features, '@name=') === undefined;
      const value = [parameters.use(draft, 'chosen', plainLabel(label))];
      return [
        {
          step: {
            action: kind === 'file' ? 'upload' : isChoice ? 'choose' : 'fill',
            target: planner.plainTarget(seen),
            value,
            when: draft.name,
          },
        },
      ];
    });
    // Nothing may come between typing and the key or suggestion that completes it.
    const previous = steps.at(-1)?.step;
    const isCompleting = previous?.action === 'fill' && (previous.keys === true || each.step.action === 'press');
    steps.splice(steps.length - Number(isCompleting), 0, ...optional);
    steps.push(each);
  }
  return steps;
}

/** Leading steps that only lead to an address become that address, where the demonstration loaded exactly it. */
export function takeShortcut(planned: Planned[], trace: Trace, parameters: Parameters, mayTakeAll: boolean): Planned[] {
  const origin = new URL(trace.startUrl).origin;
  const needed = new Set<string>();
  let shortest = planned;
  for (const [index, { step, source }] of planned.entries()) {
    const isTyping =
      step.action === 'fill' &&
      typeof step.value !== 'boolean' &&
      !step.when &&
      !step.each &&
      !step.append &&
      !step.target.item;
    const isPlainMove = /^(click|hover|press)$/.test(step.action) && !parametersIn(step).length && !step.dialog;
    if ((index > 0 && !isTyping && !isPlainMove) || (index === planned.length - 1 && !mayTakeAll)) break;
    for (const name of parametersIn(step)) needed.add(name);
    const until = planned.slice(index + 1).find((later) => later.source)?.source?.at ?? trace.ending.at;
    const caused = source ? trace.requests.filter(({ at }) => at >= source.at && at < until) : [];
    // A search form may be sent on to a tidier address. A link that redirects may have done something first.
    const page = caused.find(({ navigates, redirectedTo }) => navigates && !(redirectedTo && needed.size));
    if (caused.some(({ isRead, method, at }) => !isRead && method !== 'STORE' && at <= (page?.at ?? until))) break;
    const path = page?.status === 200 ? replayablePath(page.url, origin, parameters) : undefined;
    if (path && [...needed].every((name) => placeholdersIn(path).includes(name)))
      shortest = [{ step: { action: 'open', path } }, ...planned.slice(index + 1)];
  }
  return shortest;
}
