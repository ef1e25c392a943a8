// Edits that we make from inside the page fire no trusted key or pointer event, so the recorder is told of them here.
import { beginAction } from '../watch.ts';

/** Called before the edit; what it returns is called after. */
type EditListener = (field: Element) => () => void;

let listener: EditListener | undefined;

export const onOwnEdit = (next: EditListener): void => void (listener = next);

/** Every in-page change to a field's value goes through here. */
export function ownEdit<T>(field: Element, edit: () => T): T {
  const finish = listener?.(field);
  beginAction();
  const result = edit();
  finish?.();
  return result;
}
