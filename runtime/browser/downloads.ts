import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { Changes } from '../base/changes.ts';
import type { Deadline } from '../base/deadline.ts';
import { Failure } from '../base/failure.ts';
import { homeFolder } from '../base/settings.ts';
import { privateFolder } from '../base/stored.ts';
import type { Session } from './session.ts';
import type { Tab } from './tab.ts';

export interface Download {
  guid: string;
  /** As the page suggests it. */
  name: string;
  state: 'inProgress' | 'completed' | 'canceled';
}

/** Calls often come in a row, and need not each switch the setting on and off. */
const LINGER_MS = 200;

const downloadFolder = (): string => join(homeFolder(), 'downloads');

/** A page suggests a file's name, but never where it goes. */
const safeName = (name: string): string =>
  name
    .replace(/[^\p{L}\p{N}._ ()-]/gu, '_')
    .replace(/^[. ]+/, '')
    .slice(-150) || 'download';

/** Catches the files that our own actions download. */
export class Downloads {
  private readonly changes = new Changes();
  private readonly active = new Map<string, Download>();
  private readonly captures = new Map<string | undefined, number>();

  constructor(private readonly session: Session) {
    session.on('Browser.downloadProgress', ({ guid, state }) => {
      Object.assign(this.active.get(guid) ?? {}, { state });
      if (state !== 'inProgress') this.active.delete(guid);
      this.changes.notify();
    });
  }

  /**
   * Sends the tab's downloads to our folder and lists them in `into`, until the returned function is called. Chrome
   * sets this for a whole profile, so it is put back afterwards for the person who may share the browser.
   */
  capture(tab: Tab, into: Download[], isolatedContextId?: string): () => void {
    const count = (change: number): number => {
      const users = (this.captures.get(isolatedContextId) ?? 0) + change;
      this.captures.set(isolatedContextId, users);
      return users;
    };
    const browserContextId = isolatedContextId;
    if (count(1) === 1) {
      const behavior = { behavior: 'allowAndName', downloadPath: downloadFolder(), eventsEnabled: true } as const;
      this.session.tell('Browser.setDownloadBehavior', { ...behavior, browserContextId });
    }
    const stopListening = this.session.on('Browser.downloadWillBegin', ({ guid, frameId, suggestedFilename }) => {
      if (![tab.targetId, ...tab.opened, ...tab.frames.all.map((frame) => frame.frameId)].includes(frameId)) return;
      const download: Download = { guid, name: suggestedFilename, state: 'inProgress' };
      this.active.set(guid, download);
      into.push(download);
      tab.changes.notify();
    });
    return () => {
      stopListening();
      const restore = (): void => {
        if (count(-1) === 0)
          this.session.tell('Browser.setDownloadBehavior', { behavior: 'default', browserContextId });
      };
      setTimeout(restore, LINGER_MS).unref();
    };
  }

  /** Waits for the download to end, and returns the path of its file. */
  async saved(download: Download, deadline: Deadline): Promise<string> {
    deadline.waitingFor = `the download of ${download.name}`;
    while (download.state === 'inProgress') await deadline.race(this.changes.next(deadline.remainingMs));
    if (download.state === 'canceled') throw new Failure('state_error', `The download of ${download.name} failed.`);
    const folder = join(await privateFolder(downloadFolder()), download.guid.slice(0, 8));
    await mkdir(folder, { recursive: true });
    const path = join(folder, safeName(download.name));
    await rename(join(downloadFolder(), download.guid), path);
    return path;
  }
}
