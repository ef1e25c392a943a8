// Demonstrates a form or a button. The write is blocked, and stands in for the save.

import { snakeCase, words } from '../../runtime/base/text.ts';
import type { Frame } from '../../runtime/browser/frames.ts';
import type { Held } from '../../runtime/browser/write-blocker.ts';
import { carrierOf } from '../../runtime/operations/requests.ts';
import type { Control, Form } from '../../runtime/page/explore/view.ts';
import type { FieldInfo } from '../../runtime/page/fields/describe.ts';
import { standsIn } from '../../runtime/page/targets/pattern.ts';
import { isCommittingText, isDestructiveText } from '../infer/vocabulary.ts';
import type { Explored, HintValue } from '../record/trace.ts';

import { askedFor, isHardToUndo, nounAt, nounIn, singular, spoken, verbIn, withArticle } from './naming.ts';
import { idsIn, templateOf } from './route.ts';
import { sampleFor } from './samples.ts';
import { type Outing, PROMPT_ANSWER } from './scout.ts';
import { withStandIns } from './stand-in.ts';

type Field = FieldInfo & { frame: Frame; isLong: boolean };

const isText = ({ kind, secret }: FieldInfo): boolean => (kind === 'text' || kind === 'editor') && !secret;

/** Whether a control says yes to the question that the button with this label brought up. */
export const affirms = ({ href, label }: Control, asked: string): boolean =>
  !href && (/^(yes|ok|confirm|delete|remove|continue|i understand)\b/i.test(label) || label === asked);

/** The button that saves a form and does nothing else. */
export function submitOf({ buttonIds }: Form, controls: Control[]): Control | undefined {
  const merit = ({ label, isSubmit, opensMenu, isRed }: Control): number =>
    Number(isSubmit) * 2 +
    Number(isCommittingText(label) || /^comment/i.test(label)) * 2 +
    Number(/^(save|ok|done|confirm|create|submit|publish)\b/i.test(label)) -
    Number(/\b(and|another|continue|draft|preview|test|only)\b/i.test(label)) -
    Number(isRed || isDestructiveText(label)) * 1.5 -
    // An editor's toolbar has buttons such as "Add a table".
    Math.min(words(label).length, 4) * 0.1 -
    Number(opensMenu || /^(cancel|close|back|search|filter|go|discard|log|sign)\b/i.test(label)) * 9;
  const [best] = controls.filter(({ id }) => buttonIds.includes(id)).sort((a, b) => merit(b) - merit(a));
  return best && merit(best) > 0 ? best : undefined;
}

async function fieldsOf({ scout: { driver }, sight }: Outing, form: Form): Promise<Field[]> {
  const fields = form.fields.map((field) => ({
    ...field,
    frame: sight.frame,
    isLong: form.longIds.includes(field.id),
  }));
  for (const frame of driver.tab.frames.children) {
    const owner = await driver.ownerOf(frame);
    if (owner?.frame !== sight.frame || !form.frameIds.includes(owner.id)) continue;
    fields.push(...(await driver.call(frame, 'formFields')).map((field) => ({ ...field, frame, isLong: true })));
  }
  return fields;
}

/** The fields to fill, and whether a caller must give each. The recorder adds the others as optional. */
function chosenFields(fields: Field[], form: Form, isEdit: boolean, record?: string): Map<Field, boolean> {
  const texts = fields.filter(isText);
  const secrets = fields.filter(({ secret }) => secret);
  const needed = fields.filter(({ required, filled, kind }) => required && !filled && kind !== 'file');
  const isAboutSecrets = secrets.length > 0 && secrets.length * 2 > fields.length;
  const chosen = new Map([...needed, ...(isEdit && !isAboutSecrets ? [] : secrets)].map((field) => [field, true]));
  const [first] = texts.filter(({ required }) => required).concat(texts);
  if (!isEdit && first && ![...chosen.keys()].some(isText)) chosen.set(first, true);
  // An app may insist on a title without marking it as required.
  const title = texts.find(({ label, filled }) => !filled && /^(\w+ )?title\W*$/i.test(label));
  if (!isEdit && title) chosen.set(title, true);
  const others = fields.filter((field) => !chosen.has(field) && !field.secret && field.value !== record);
  const unmarked = others.filter(({ isLong, frame }) => isLong && (!form.isMarked || frame !== fields[0]?.frame));
  for (const field of unmarked) chosen.set(field, false);
  const any =
    others.find(isText) ?? texts[0] ?? others.find((field) => !field.optionIds && sampleFor(field, 0) !== undefined);
  const isUpload = !texts.length && fields.some(({ kind }) => kind === 'file');
  if (!chosen.size && any && !isUpload) chosen.set(any, false);
  return new Map(fields.filter((field) => chosen.has(field)).map((field) => [field, chosen.get(field) === true]));
}

function parameterFor({ label, aliases, isLong, secret, filled }: Field, taken: Record<string, unknown>): string {
  // A placeholder is an invitation or an example, and makes a poorer name than the field's own.
  const isPlaceholder = aliases.length > 1 && aliases[0] === label;
  const short = (isPlaceholder ? [...aliases.slice(1, 2), label] : [label, ...aliases])
    .map(askedFor)
    .map(snakeCase)
    .find((name) => /^[a-z]\w*$/.test(name) && name.split('_').length <= 3 && name.length <= 40);
  const whole = snakeCase(askedFor(label));
  // What stands beside a field that is filled in may be the record's own title.
  const isFit = !isPlaceholder && !isLong && !filled && /^[a-z_]{1,30}$/.test(whole);
  const base = short ?? (isFit ? whole : secret ? 'password' : isLong ? 'text' : 'name');
  let name = Object.hasOwn(taken, base) || /^(limit|offset|constructor)$/.test(base) ? `new_${base}` : base;
  for (let copy = 2; Object.hasOwn(taken, name); copy++) name = `${base}_${copy}`;
  return name;
}

/** Names for a write, the best first. `said` are the texts of its button, its heading and what opened it. */
function namesFor({ route, sight }: Outing, said: string[], fallbackVerb: string): string[] {
  const own = Object.values(route.values);
  const place = singular(nounAt(sight.url, own));
  const verb = said.map(verbIn).find((each) => each && !/^(submit|update)$/.test(each)) ?? fallbackVerb;
  const nouns = [...said.filter(verbIn), ...(route.record ? [] : said.filter((text) => !isCommittingText(text)))].map(
    (text) => nounIn(text, own),
  );
  const all = [...nouns, route.noun, place].filter((noun) => noun && noun !== verb);
  const [noun = 'record'] = all;
  const name = (...parts: string[]): string =>
    [verb === 'comment' ? 'comment_on' : verb, ...new Set(parts.join('_').split('_').filter(Boolean))].join('_');
  // A heading on a page of settings names what is set up, not what is changed.
  const isSetting =
    verb === 'update' &&
    /^(setting|config|preference)/.test(place) &&
    !said.some((text) => verbIn(text) && nounIn(text, own));
  const best = verb === 'create' ? singular(noun) : isSetting && singular(noun) !== place ? `${noun}_settings` : noun;
  const [owner] = singular(best) === 'setting' ? Object.keys(route.values) : [];
  return [
    name(owner ?? '', best),
    ...[route.noun, place, ...all]
      .filter((wider) => wider && singular(wider) !== singular(best))
      .map((wider) => name(wider, best)),
  ];
}

function describe(name: string, { route }: Outing, isEdit: boolean): string {
  const [verb = '', ...noun] = name.replace(/^comment_on/, 'comment on').split('_');
  const object = /^(to|from|as)$/.test(noun[0] ?? '') ? noun.join(' ') : withArticle(noun.join('_'));
  const what = `${verb.replace(/^./, (first) => first.toUpperCase())} ${object}`;
  const which = route.record ? `, given the ${spoken(route.record)} as its list shows it` : '';
  return `${what}${which}.${isEdit ? ' Fields that are left out keep their values.' : ''}`;
}

async function keep(
  outing: Outing,
  names: string[],
  values: Record<string, HintValue>,
  explored: Explored,
): Promise<void> {
  const { app, scout, route, findings } = outing;
  const { held } = scout;
  const hints = { values: { ...route.values, ...values, ...(scout.wasPrompted && { text: PROMPT_ANSWER }) } };
  const recorded = await scout.trace({ app, name: '', hints });
  const name = findings.freeName(names) ?? '';
  const readBack = explored.readBack && {
    ...explored.readBack,
    record: route.record,
    list: route.listUrl && templateOf(route.listUrl, route.values),
  };
  findings.add(names, {
    ...withStandIns(recorded, held, Object.values(values).flat().map(String)),
    description: describe(name, outing, readBack?.expects === 'edit'),
    explored: { ...explored, needsApproval: explored.needsApproval || isHardToUndo(name), readBack },
  });
}

/** Answers the question that a form may ask before it is sent, and says whether there was one. */
async function confirm({ scout, sight }: Outing, submit: Control, destroys: boolean): Promise<boolean> {
  const { frame, controls } = await scout.look();
  const shown = new Set(sight.controls.filter(({ isShown }) => isShown).map(({ id }) => id));
  const fresh = controls.filter(({ id, isShown }) => frame === sight.frame && isShown && !shown.has(id));
  const yes = fresh.find((each) => affirms(each, submit.label) && (each.isInDialog || each.label === submit.label));
  if (!yes || (isDestructiveText(yes.label) && !destroys)) return false;
  await scout.give(destroys, () => scout.click({ frame, id: yes.id }));
  return true;
}

export async function demonstrateForm(outing: Outing, form: Form): Promise<void> {
  const { scout, route, sight, findings } = outing;
  const submit = submitOf(form, sight.controls);
  if (!submit?.label) return;
  const fields = await fieldsOf(outing, form);
  const opener =
    sight.forms.filter((each) => submitOf(each, sight.controls)).length === 1 || sight.before?.frame === sight.frame
      ? [route.label]
      : [];
  // Over a button that says Update, `Comment` and `Post` are nouns.
  const heading =
    /^update/i.test(submit.label) && /^(comment|post|reply)/i.test(form.heading)
      ? `Edit ${form.heading}`
      : form.heading;
  const said = [...opener.filter(verbIn), submit.label, submit.hint, heading, ...opener];
  const verbs = said.map(verbIn);
  const adds = verbs.some((verb) =>
    /^(create|comment|post|send|reply|invite|generate|clone|duplicate|fork)$/.test(verb ?? ''),
  );
  const changes = verbs.some((verb) => /^(update|rename|set)$/.test(verb ?? ''));
  const isFilledIn = fields.some((field) =>
    isText(field) ? field.filled : changes && (field.filled || field.kind === 'toggle'),
  );
  const isEdit = !adds && (route.record !== undefined || isFilledIn);
  // A button that says Save adds, if its form is empty.
  const saysChange = !adds && said.some((text) => /^(update|change)/i.test(text));
  const saysNothing = verbs.every((verb) => verb === undefined || verb === 'submit') && verbs.includes('submit');
  const names = namesFor(outing, said, isEdit || saysChange ? 'update' : saysNothing ? 'submit' : 'create');
  if (!findings.freeName(names)) return;

  const values: Record<string, HintValue> = {};
  const optional: string[] = [];
  const destroys = isDestructiveText(submit.label) || submit.isRed;
  if ((destroys || isHardToUndo(names[0] as string)) && form.asksToRetype && fields.some(isText))
    return findings.skip(names[0] as string, 'It wants a confirmation to be typed, which is left to a person.');
  const removes = destroys && route.record !== undefined && names[0]?.startsWith('delete_') === true;
  const offered = chosenFields(fields, form, isEdit, route.record && route.values[route.record]);
  const chosen = new Map([...offered].filter(([, isRequired]) => isRequired || !removes));
  if (!chosen.size && !removes) return;
  for (const [index, [field, isRequired]] of [...chosen].entries()) {
    const value = sampleFor(field, index);
    if (value === undefined) continue;
    await scout.fill(field, value);
    if (field.secret && Object.values(values).includes(value)) continue;
    const name = parameterFor(field, { ...route.values, ...values });
    values[name] = field.inputType === 'number' ? Number(value) : value;
    if (!isRequired) optional.push(name);
  }
  await scout.driver.settle({ withinMs: 1000 });
  await scout.give(destroys, () => scout.click({ frame: sight.frame, id: submit.id }));
  const typed = Object.values(values).filter((value) => typeof value === 'string' && /^sample/i.test(value));
  const carried = ({ url, body }: Held): number => typed.map(String).filter(carrierOf(url, body)).length;
  const isSent = (): Promise<boolean> => scout.awaitWrite((held) => carried(held) === typed.length);
  const isWhole =
    (await isSent()) || (!scout.held.some(carried) && (await confirm(outing, submit, destroys)) && (await isSent()));
  if (!isWhole && !scout.held.some(carried))
    return findings.skip(names[0] as string, 'Its form sent nothing when it was filled with made-up values.');
  if (scout.held.some(({ url }) => /webauthn|passkey/i.test(url)))
    return findings.skip(names[0] as string, 'It needs a security key.');
  const isOnlySecrets = [...chosen.keys()].every(({ secret }) => secret);
  const setsSecret = isEdit && [...chosen.keys()].some(({ secret }) => secret);
  const expects = removes ? 'removal' : isOnlySecrets || destroys ? 'notice' : isEdit ? 'edit' : 'addition';
  await keep(outing, names, values, { optional, needsApproval: destroys || setsSecret, readBack: { expects } });
}

/** The last move was a button that writes with no form, such as a row's. `said` is that button's label. */
export async function keepAction(outing: Outing, said: string): Promise<void> {
  const { route, scout, findings } = outing;
  const label = /^move\b.*\b(trash|bin)$/i.test(said) ? 'Trash' : said;
  const [verb = '', ...rest] = snakeCase(label).split('_');
  // `Add to cart` and `Mark as read` leave out what they act on.
  const isPhrase = /^(to|from|as)$/.test(rest[0] ?? '') && rest.length <= 3;
  const names = isPhrase
    ? [[verb, route.record && route.noun, ...rest].filter(Boolean).join('_')]
    : namesFor(outing, [label], verb);
  const removes = /^(delete|trash)$/.test(verbIn(label) ?? '') && !isPhrase && route.record !== undefined;
  if (!removes && scout.held.every(({ method }) => method === 'GET'))
    return findings.skip(names[0] as string, 'It is a link that may act as soon as it is followed, so it was not.');
  // A record's page also has the buttons of what the record is in.
  const ids = route.record ? idsIn(outing.sight.before?.url ?? route.url) : [];
  if (
    ids.length &&
    !scout.held.some(({ url, body }) =>
      ids.some((id) => standsIn(`${new URL(url).pathname} ${new URL(url).search} ${body}`, id)),
    )
  )
    return;
  const expects = removes ? 'removal' : scout.wasPrompted ? 'addition' : 'change';
  await keep(outing, names, {}, { needsApproval: isHardToUndo(label), readBack: { expects } });
}
