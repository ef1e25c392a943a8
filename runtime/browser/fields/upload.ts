// Hands files to a file input, to a button that opens a chooser, or to a drop zone.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { refusal } from '../../base/failure.ts';
import { quote } from '../../base/text.ts';
import type { SetResult } from '../../page/fields/fill.ts';
import type { Driver } from '../driver.ts';
import { type Frame, type Handle, Stale } from '../frames.ts';
import { expectFile } from '../holding.ts';
import { fileToUpload, type LocalFile } from './upload-paths.ts';

export type UploadStrategy = 'auto' | 'hidden' | 'chooser' | 'drop';

/** For a browser on another machine, which gets the bytes over the debugging connection. */
const MOST_REMOTE_BYTES = 50 * 2 ** 20;
const CHOOSER_MS = 1500;
const REACTION_MS = 300;

class Upload {
  private isRemote = false;

  constructor(
    private readonly driver: Driver,
    private readonly handle: Handle,
    private readonly files: LocalFile[],
  ) {}

  private get frame(): Frame {
    return this.handle.frame;
  }

  /** Makes the files known to the document, by path if the browser sees our disk and by content if not. */
  async stage(): Promise<void> {
    const { driver, frame, files } = this;
    const bytes = files.reduce((total, { size }) => total + size, 0);
    await driver.step(() => expectFile(driver.tab, bytes));
    await this.setPaths((await this.callWith('trayInput')).objectId as string);
    const seen = await driver.call(frame, 'stagedFiles');
    this.isRemote = files.some(
      ({ size, modifiedAt }, at) => seen[at]?.size !== size || Math.abs(seen[at].lastModified - modifiedAt) > 2000,
    );
    if (!this.isRemote) return;
    if (bytes > MOST_REMOTE_BYTES)
      throw refusal(`A browser on another machine takes at most ${MOST_REMOTE_BYTES / 2 ** 20} MB in one upload.`);
    const contents = files.map(async ({ path }, at) => ({
      name: basename(path),
      type: seen[at]?.type ?? '',
      base64: await readFile(path, 'base64'),
    }));
    await driver.call(frame, 'stageBytes', await Promise.all(contents));
  }

  async hidden(): Promise<boolean> {
    const { objectId } = await this.callWith('fileInputOf', { value: this.handle.id });
    if (objectId) await this.giveTo(objectId);
    return objectId !== undefined;
  }

  async chooser(): Promise<boolean> {
    const { driver, frame } = this;
    const { session } = frame;
    let backendNodeId: number | undefined;
    const stopListening = session.on('Page.fileChooserOpened', (chooser) => {
      backendNodeId = chooser.backendNodeId;
      driver.tab.changes.notify();
    });
    try {
      await driver.step(() => session.send('Page.setInterceptFileChooserDialog', { enabled: true }));
      await driver.input.click(this.handle);
      if (!backendNodeId) await driver.settle({ withinMs: CHOOSER_MS, drawn: true });
    } finally {
      stopListening();
      session.tell('Page.setInterceptFileChooserDialog', { enabled: false });
    }
    if (!backendNodeId) return false;
    const node = { backendNodeId, executionContextId: frame.context.id };
    const { object } = await driver.step(() => session.send('DOM.resolveNode', node));
    await this.giveTo(object.objectId as string);
    return true;
  }

  async drop(): Promise<boolean> {
    await this.driver.input.pointAt(this.handle);
    this.driver.tab.noteAction();
    return this.driver.call(this.frame, 'dropStaged', this.handle.id);
  }

  private async giveTo(objectId: string): Promise<void> {
    const { value: objection } = await this.callWith('objectionTo', { objectId });
    if (objection) throw refusal(`The file field ${objection}.`);
    this.driver.tab.noteAction();
    await (this.isRemote ? this.callWith('giveStaged', { objectId }) : this.setPaths(objectId));
  }

  private async setPaths(objectId: string): Promise<void> {
    const files = this.files.map(({ path }) => path);
    await this.driver.step(() => this.frame.session.send('DOM.setFileInputFiles', { objectId, files }));
  }

  /** A chooser's input is often outside the document, where it has no id, so inputs travel as CDP objects. */
  private async callWith(
    method: 'trayInput' | 'fileInputOf' | 'objectionTo' | 'giveStaged',
    ...args: Protocol.Runtime.CallArgument[]
  ): Promise<Protocol.Runtime.RemoteObject> {
    const { session, context } = this.frame;
    const call = { functionDeclaration: `(input) => webmcp.${method}(input)`, uniqueContextId: context.uniqueId };
    const { result, exceptionDetails } = await this.driver.step(() =>
      session.send('Runtime.callFunctionOn', { ...call, arguments: args }),
    );
    if (exceptionDetails) throw new Stale('The file field is no longer on the page.');
    return result;
  }
}

async function complaintsIn(driver: Driver, frame: Frame): Promise<string[]> {
  const messages = await driver
    .call(frame, 'pageMessages')
    .catch((error: unknown) => (error instanceof Stale ? [] : Promise.reject(error)));
  return messages.filter(({ bad }) => bad).map(({ text }) => text);
}

export async function uploadFiles(
  driver: Driver,
  handle: Handle,
  paths: string[],
  strategy: UploadStrategy = 'auto',
): Promise<SetResult> {
  if (!paths.length) throw refusal('Give at least one file to upload.');
  const files = await Promise.all(paths.map(fileToUpload));
  const upload = new Upload(driver, handle, files);
  const [known] = await Promise.all([complaintsIn(driver, handle.frame), upload.stage()]);
  for (const way of strategy === 'auto' ? (['hidden', 'chooser', 'drop'] as const) : [strategy]) {
    if (!(await upload[way]())) continue;
    await driver.settle({ withinMs: REACTION_MS });
    const complaint = (await complaintsIn(driver, handle.frame)).find((text) => !known.includes(text));
    if (complaint) throw refusal(`The page rejected the upload: ${quote(complaint)}`);
    return { readback: files.map(({ path }) => basename(path)).join(', '), matchMethod: 'exact' };
  }
  const tried = { hidden: 'holds no file input', chooser: 'opens no file chooser', drop: 'takes no dropped files' };
  throw refusal(`The element ${strategy === 'auto' ? Object.values(tried).join(', ') : tried[strategy]}.`);
}
