import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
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
  private hasEvents = false;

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
    if (count(1) === 1) this.setBehavior('allowAndName', isolatedContextId);
    const stopListening = this.onBegin(tab, ({ guid, suggestedFilename }) => {
      const download: Download = { guid, name: suggestedFilename, state: 'inProgress' };
      this.active.set(guid, download);
      into.push(download);
      tab.changes.notify();
    });
    return () => {
      stopListening();
      const restore = (): void => {
        if (count(-1) === 0) this.setBehavior('default', isolatedContextId);
      };
      setTimeout(restore, LINGER_MS).unref();
    };
  }

  /** Calls `listener` as each of the tab's downloads begins, until the returned function is called. */
  onBegin(tab: Tab, listener: (event: Protocol.Browser.DownloadWillBeginEvent) => void): () => void {
    if (!this.hasEvents) this.setBehavior('default');
    return this.session.on('Browser.downloadWillBegin', (event) => {
      const frameIds = [tab.targetId, ...tab.opened, ...tab.frames.all.map(({ frameId }) => frameId)];
      if (frameIds.includes(event.frameId)) listener(event);
    });
  }

  /** It is also the switch for events, which is one for all contexts and so is never turned off. */
  setBehavior(behavior: 'allowAndName' | 'default' | 'deny', browserContextId?: string): void {
    this.hasEvents = true;
    const downloadPath = behavior === 'allowAndName' ? downloadFolder() : undefined;
    this.session.tell('Browser.setDownloadBehavior', { behavior, downloadPath, browserContextId, eventsEnabled: true });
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
