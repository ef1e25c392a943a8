// A small process that owns a browser we launched, and ends it soon after its last user has left or been killed.
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../../base/failure.ts';
import { writeJson } from '../../base/stored.ts';
import { Session } from '../session.ts';
import { ACTIVE_PORT_FILE } from './attach.ts';
import { killChrome, startChrome } from './chrome.ts';
import { type Greeting, type KeeperOrder, type KeeperRecord, RECALL, recordPath } from './keeper-record.ts';

/** Long enough for the next command of a shell script to find the browser still running. */
const LINGER_MS = 2000;
const FIRST_USER_MS = 10_000;
/** How long calls in progress may delay a relaunch. */
const RECALL_MS = 20_000;
const CLOSE_MS = 8000;

const { profile, visible, throwaway, orphan } = JSON.parse(process.argv[2] as string) as KeeperOrder;
const token = randomUUID();
const users = new Set<Socket>();
let child: ChildProcess | undefined;
let session: Session | undefined;
let recalled = false;
let ending = false;
let timer: NodeJS.Timeout | undefined;

function endIn(ms: number): void {
  clearTimeout(timer);
  timer = setTimeout(end, ms);
}

function end(): void {
  if (ending) return;
  ending = true;
  void closeBrowser().finally(() => process.exit());
}

async function closeBrowser(): Promise<void> {
  await greeting;
  // Only an orderly exit writes the newest cookies to disk.
  session?.tell('Browser.close');
  const exited = child?.exitCode === null && !child.signalCode ? once(child, 'exit') : undefined;
  const disconnected = session?.alive && new Promise((resolve) => session?.onEnd(resolve));
  await Promise.race([Promise.all([exited, disconnected]), pause(CLOSE_MS)]);
  if (child) killChrome(child);
  const announcement = session ? [`${profile}/${ACTIVE_PORT_FILE}`] : [];
  const leftovers = throwaway && !recalled ? [profile] : [recordPath(profile), ...announcement];
  for (const path of leftovers) await rm(path, { recursive: true, force: true, maxRetries: 5 });
}

function recall(): void {
  recalled = true;
  for (const user of users) user.write(`${RECALL}\n`);
  endIn(users.size ? RECALL_MS : 0);
}

function leave(user: Socket): void {
  if (users.delete(user) && !users.size) endIn(recalled || !session?.alive ? 0 : LINGER_MS);
}

/** Someone who comes while the browser is ending gets no greeting, and is cut off once the profile is free. */
async function admit(user: Socket): Promise<void> {
  user.on('error', () => {}).on('close', () => leave(user));
  const lines = createInterface(user).on('error', () => {});
  const [first] = await once(lines, 'line');
  if (first !== token) return void user.destroy();
  if (ending || recalled) return;
  clearTimeout(timer);
  users.add(user);
  lines.on('line', (line) => {
    if (line !== RECALL) return;
    users.delete(user);
    recall();
  });
  user.write(`${JSON.stringify(await greeting)}\n`);
}

async function openBrowser(record: KeeperRecord): Promise<Greeting> {
  const started = orphan ? { socketUrl: orphan, child } : await startChrome(profile, visible);
  child = started.child;
  session = await Session.connect(started.socketUrl);
  session.onEnd(end);
  // On Windows, Chrome deletes session cookies when its last window closes.
  if (process.platform === 'win32' && !orphan) await session.send('Target.createTarget', { url: 'about:blank' });
  const browser = { socketUrl: started.socketUrl, visible };
  await writeJson(recordPath(profile), { ...record, ...browser });
  return browser;
}

const server = createServer((user) => void admit(user).catch(() => user.destroy()));
await once(server.listen(0, '127.0.0.1'), 'listening');
const record = { pid: process.pid, port: (server.address() as AddressInfo).port, token };
const recorded = writeJson(recordPath(profile), record);
const greeting: Promise<Greeting> = recorded
  .then(() => openBrowser(record))
  .catch((error: unknown) => ({ error: messageOf(error) }));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, end);
endIn(FIRST_USER_MS);
await recorded;
process.stdout.on('error', () => {}).write('ready\n');
