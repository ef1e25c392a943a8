// Types where the focus is, and checks that the field there took the text.
import { refusal } from '../../base/failure.ts';
import { rememberSecret } from '../../base/secrets.ts';
import { essence, quote } from '../../base/text.ts';
import { DialogOpen, type Driver } from '../../browser/driver.ts';
import { setField } from '../../browser/fields/set-field.ts';
import type { Frame } from '../../browser/frames.ts';
import type { Typing } from '../../page/model/api.ts';
import { inEachDocument } from './documents.ts';

/** Longer text is entered at once, as key events cost about a millisecond each. */
const LONGEST_KEYED_TEXT = 200;
const REACTION_MS = 1000;

async function focusIn(driver: Driver): Promise<(Typing & { frame: Frame }) | undefined> {
  const all = await inEachDocument(driver, async (frame) => ({ frame, ...(await driver.call(frame, 'modelTyping')) }));
  return all.find(({ elsewhere }) => !elsewhere);
}

export async function typeAtFocus(driver: Driver, text: string): Promise<Record<string, unknown>> {
  const before = await focusIn(driver);
  if (!before) throw refusal('Nothing has the focus, so the text would go nowhere. Click the field first.');
  const { id, frame, secret, value: old } = before;
  if (secret) rememberSecret(text);
  const isLong = text.length > LONGEST_KEYED_TEXT && old !== undefined;
  await (isLong ? driver.input.insertText(text) : driver.input.type(text));
  // Enter and Tab hand the text over, and leave nothing to read back.
  if (id === undefined || old === undefined || /[\n\t]/.test(text)) return { valueLength: text.length };

  const held = async (): Promise<string | undefined> => {
    const now = await focusIn(driver).catch((error: unknown) =>
      error instanceof DialogOpen ? undefined : Promise.reject(error),
    );
    return now?.frame === frame && now.id === id ? now.value : undefined;
  };
  const lacksText = (value?: string): value is string =>
    value !== undefined && !essence(value).includes(essence(text)) && value.length <= old.length + text.length;
  let value = await held();
  if (lacksText(value)) value = await driver.settle({ withinMs: REACTION_MS, drawn: true }).then(held);
  if (lacksText(value)) {
    const isRestored =
      value === old ||
      (await setField(driver, { frame, id }, old, { plain: true }).then(
        () => true,
        () => false,
      ));
    const kept = secret ? `${value.length} characters` : quote(value);
    throw refusal(
      `The field did not take all of the text: it held ${kept}${isRestored ? ', and is now as it was' : ''}.`,
    );
  }
  const shown = value as string | undefined;
  return shown === undefined || secret || shown.length > LONGEST_KEYED_TEXT
    ? { valueLength: (shown ?? text).length }
    : { value: shown };
}
