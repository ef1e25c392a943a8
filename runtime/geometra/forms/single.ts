// The tools that set one field. Each fails, rather than reports, when the field does not take its value.
import { Failure, refusal } from '../../base/failure.ts';
import { rememberSecret } from '../../base/secrets.ts';
import { setField } from '../../browser/fields/set-field.ts';
import { type UploadStrategy, uploadFiles } from '../../browser/fields/upload.ts';
import type { Handle } from '../../browser/frames.ts';
import type { Result } from '../../mcp/tool.ts';
import type { Point } from '../../page/pointer.ts';
import { act, pointIn } from '../acting.ts';
import { handleOf, inEachDocument, keyOf } from '../browser/documents.ts';
import { allow, type Timed } from '../scene.ts';
import { chooseIn, patiently } from '../targets.ts';
import { type Entry, type FieldName, nameOf, noField, resolve, theOnly } from './entries.ts';
import { Filling, type Step } from './filling.ts';
import { type Field, fieldIdOf, survey, type TabScene } from './survey.ts';

const CODE_FIELD =
  /\b(otp|totp|2fa|mfa|pin|passcode)\b|one.?time|(verif|secur|auth|confirm|digit|sms)\w*[ _-]*code|^code$/i;

type Input = FieldName & Timed;

async function setOne(
  scene: TabScene,
  entry: Entry,
  { timeoutMs }: Timed,
): Promise<Required<Pick<Step, 'match' | 'result'>> & { told: Result }> {
  const pageUrl = scene.session.surface.url;
  const step: Step = { index: 0, entry };
  allow(scene.view, timeoutMs ?? 0);
  const filling = new Filling(scene, [step], { timeoutMs });
  await filling.run();
  const { match, result, failure } = step;
  if (!match || !result) throw failure;
  scene.session.workflow.noteFill(pageUrl, [match.label]);
  return {
    match,
    result,
    told: { fieldLabel: match.field.label, matchMethod: result.matchMethod, fallback: filling.fallback },
  };
}

/** A popup that came and went is no news. */
async function choose(scene: TabScene, entry: Entry, input: Timed, more?: Result): Promise<Result> {
  const done = await act(scene, input, async () => {
    const { result, told } = await setOne(scene, { ...entry, kind: 'choice' }, input);
    return { ...more, ...told, label: entry.value, readback: { role: 'combobox', value: result.readback } };
  });
  return { ...done, removed: undefined, focus: undefined };
}

/** The field that the arguments name or, if they name none, the only one that `fits`. */
async function namedOrOnly(
  scene: TabScene,
  input: FieldName,
  what: string,
  ...fits: Array<(field: Field) => boolean>
): Promise<FieldName> {
  if (nameOf(input)) return input;
  const fields = (await survey(scene)).flatMap((form) => form.fields);
  for (const test of fits) {
    const only = await theOnly(
      scene,
      fields.filter(test).map((field) => ({ ...field, field })),
      what,
    );
    if (only) return { fieldId: fieldIdOf(only) };
  }
  throw new Failure('selector_not_found', `The page has no field that looks like ${what}. Give fieldLabel.`);
}

async function elementAt({ view: { driver } }: TabScene, point: Point): Promise<Handle> {
  const hits = await inEachDocument(driver, async (frame, placement) => ({
    frame,
    id: await driver.call(frame, 'modelElementAt', placement, point),
  }));
  const hit = hits.find(({ id }) => id !== undefined);
  if (!hit) throw refusal(`There is nothing at ${point.x}, ${point.y}.`);
  return hit as Handle;
}

export async function pickListboxOption(
  scene: TabScene,
  input: Input & { label: string; query?: string; optionIndex?: number },
): Promise<Result> {
  const { label, query, exact, optionIndex } = input;
  const field = await namedOrOnly(scene, input, 'a dropdown', ({ kind }) => /dropdown|listbox|select/.test(kind));
  return choose(scene, { ...field, exact: false, value: label, options: { query, exact, optionIndex } }, input);
}

export async function selectOption(
  scene: TabScene,
  input: Input & Partial<Point> & { label?: string; value?: string; index?: number },
): Promise<Result> {
  const at = pointIn(input);
  if ((input.label ?? input.value ?? input.index) === undefined) throw refusal('Give label, value or index.');
  const named = at
    ? { fieldId: `n:${keyOf(await elementAt(scene, at))}` }
    : await namedOrOnly(scene, input, 'a select', ({ kind }) => kind === 'select');
  const forms = await survey(scene);
  const match = await resolve(scene, forms, { ...named, value: '', kind: 'choice' });
  if (!match && !at) throw noField(forms, { ...named, value: '' });
  if (!match || !/select|dropdown|listbox/.test(match.field.kind))
    throw refusal(
      `There is no select ${at ? `at ${at.x}, ${at.y}` : 'by that name'}. geometra_query gives the center of each combobox.`,
    );
  const { options } = match.field;
  const value = input.label ?? input.value ?? options?.[input.index ?? 0];
  if (value === undefined)
    throw refusal(`The select has no option at index ${input.index}.`, { visibleOptions: options?.slice(0, 30) });
  return choose(scene, { fieldId: fieldIdOf(match), value, options: { optionIndex: input.index } }, input, { at });
}

export function setChecked(scene: TabScene, input: Input & { label?: string; checked?: boolean }): Promise<Result> {
  const { checked = true, label = input.fieldLabel } = input;
  const entry: Entry = { ...input, fieldLabel: label, value: checked, kind: 'toggle' };
  if (!nameOf(entry)) throw refusal('Give label or fieldId.');
  return act(scene, input, async () => {
    const { match } = await setOne(scene, entry, input);
    return { label: match.label, checked };
  });
}

export async function fillOtp(
  scene: TabScene,
  input: Input & { value: string; perCharDelayMs?: number },
): Promise<Result> {
  const { value, perCharDelayMs } = input;
  const { driver } = scene.view;
  rememberSecret(value);
  const isCode = ({ kind, label, aliases }: Field): boolean =>
    kind === 'text' && [label, ...aliases].some((name) => CODE_FIELD.test(name));
  const named = await namedOrOnly(
    scene,
    input,
    'a one-time code',
    ({ kind }) => kind === 'cells',
    isCode,
    ({ secret, inputType }) => secret === true && inputType !== 'password',
  );
  const forms = await survey(scene);
  const match = await resolve(scene, forms, { ...named, value });
  if (!match) throw noField(forms, { ...named, value });
  const cellCount = await driver.call(match.handle.frame, 'modelPartCount', match.handle.id);
  // Not read again afterwards: an app often takes a whole code at once, and empties the boxes or moves on.
  const done = await act(scene, input, async () => {
    await setField(driver, match.handle, value, { typingDelayMs: perCharDelayMs });
    return { cellCount, filledCount: value.replace(/[\s-]/g, '').length };
  });
  return { ...done, focus: undefined };
}

interface UploadInput extends Input, Partial<Point> {
  paths: string[];
  strategy?: UploadStrategy;
  dropX?: number;
  dropY?: number;
}

/** A file field, or else a button or drop zone that has no input until it is used. */
async function uploadTarget(scene: TabScene, input: UploadInput): Promise<{ handle: Handle; label?: string }> {
  const { view } = scene;
  const entry: Entry = { ...input, kind: 'file', value: input.paths };
  const found = await patiently(view, undefined, async () => {
    const forms = await survey(scene);
    const files = forms.flatMap(({ fields }) => fields.filter(({ kind }) => kind === 'file'));
    const field = await (nameOf(entry)
      ? resolve(scene, forms, entry)
      : theOnly(
          scene,
          files.map((one) => ({ ...one, field: one })),
          'an upload',
        ));
    const text = input.fieldLabel ?? (nameOf(entry) ? undefined : 'drop');
    const other = field || !text ? undefined : (await chooseIn(view, { text }))?.best[0];
    return field ?? (other && { handle: handleOf(view.driver, other.id), label: other.name });
  });
  if (!found) throw noField(await survey(scene), entry);
  return found;
}

export async function upload(scene: TabScene, input: UploadInput): Promise<Result> {
  const { paths } = input;
  const drop = pointIn({ x: input.dropX, y: input.dropY });
  const point = drop ?? pointIn(input);
  const { handle, label } = point
    ? { handle: await elementAt(scene, point), label: undefined }
    : await uploadTarget(scene, input);
  // Parsing may follow and take long; there is a tool to wait for that.
  const done = await act(scene, { timeoutMs: 0 }, async () => {
    const { readback } = await uploadFiles(
      scene.view.driver,
      handle,
      paths,
      input.strategy ?? (drop ? 'drop' : 'auto'),
    );
    return { fileCount: paths.length, fieldLabel: label, readback: { value: readback } };
  });
  if (done.failedRequests) throw refusal('The files were given, but the site refused a request that followed.', done);
  scene.session.workflow.noteFill(scene.session.surface.url, [label ?? 'file']);
  return done;
}
