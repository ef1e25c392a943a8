// The page's half of an upload.
import { quote } from '../../base/text.ts';
import { elementOf } from '../dom/handles.ts';
import { isDisabled } from '../dom/state.ts';
import { controlOf, queryAll } from '../dom/tree.ts';
import { beginAction, revision, waitUntil } from '../watch.ts';
import { ownEdit } from './edits.ts';
import { announce } from './typing.ts';

const DROP_REACTION_MS = 1000;
const FILE_INPUT = 'input[type=file]';

/** An input of our own, outside the document, that holds the files on their way to the page. */
let tray: HTMLInputElement | undefined;

function trayInput(): HTMLInputElement {
  tray ??= Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  return tray;
}

function transferOf(files: Iterable<File>): DataTransfer {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  return transfer;
}

const staged = (): File[] => [...(trayInput().files ?? [])];

function isAccepted({ name, type }: File, accept: string): boolean {
  const rules = accept.toLowerCase().match(/[^\s,]*[./][^\s,]+/g) ?? [];
  const fits = (rule: string): boolean =>
    rule.startsWith('.')
      ? name.toLowerCase().endsWith(rule)
      : rule === '*/*' || rule === type || rule === type.replace(/\/.*/, '/*');
  return !rules.length || rules.some(fits);
}

export const filesApi = {
  trayInput,

  stagedFiles: (): Array<{ size: number; type: string; lastModified: number }> =>
    staged().map(({ size, type, lastModified }) => ({ size, type, lastModified })),

  /** For a browser that cannot read our disk. */
  stageBytes(files: Array<{ name: string; type: string; base64: string }>): void {
    const made = files.map(({ name, type, base64 }) => {
      const binary = atob(base64);
      return new File([new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at))], name, { type });
    });
    trayInput().files = transferOf(made).files;
  },

  /** The file input that the element is, labels or holds. */
  fileInputOf(id: number): Element | undefined {
    const element = elementOf(id);
    const own = controlOf(element) ?? element;
    const inputs = own.matches(FILE_INPUT) ? [own] : queryAll(FILE_INPUT, element);
    return inputs.length === 1 ? inputs[0] : undefined;
  },

  /** Why the input would not take the staged files from a person, if it would not. */
  objectionTo(input: HTMLInputElement): string | undefined {
    const files = staged();
    const unwanted = files.find((file) => !isAccepted(file, input.accept));
    if (isDisabled(input)) return 'is disabled';
    if (files.length > 1 && !input.multiple) return `takes one file, not ${files.length}`;
    beginAction();
    return unwanted && `accepts only ${input.accept}, not ${quote(unwanted.name)}`;
  },

  giveStaged: (input: HTMLInputElement): void =>
    ownEdit(input, () => {
      input.files = transferOf(staged()).files;
      announce(input, 'input', 'change');
    }),

  /** Says whether the page took the drop. */
  async dropStaged(id: number): Promise<boolean> {
    const zone = elementOf(id);
    const { left, top, width, height } = zone.getBoundingClientRect();
    const at = { clientX: left + width / 2, clientY: top + height / 2 };
    const init = { ...at, dataTransfer: transferOf(staged()), bubbles: true, cancelable: true, composed: true };
    const isTaken = (type: string, target = zone): boolean => !target.dispatchEvent(new DragEvent(type, init));
    beginAction();
    isTaken('dragenter');
    if (!isTaken('dragover')) {
      isTaken('dragleave');
      return false;
    }
    // Pages cancel stray drops everywhere, so that the browser does not open the file. Then only a change tells.
    const isTakenAnywhere = isTaken('dragover', document.documentElement);
    const before = revision();
    return (
      isTaken('drop') &&
      (!isTakenAnywhere || ((await waitUntil(() => revision() !== before, DROP_REACTION_MS)) ?? false))
    );
  },
};
