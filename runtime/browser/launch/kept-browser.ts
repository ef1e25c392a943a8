// Joins the keeper of a profile, starting one if there is none.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod } from 'node:fs/promises';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { lock } from 'proper-lockfile';
import { refusal } from '../../base/failure.ts';
import { privateFolder } from '../../base/stored.ts';
import { announcedSocket } from './attach.ts';
import { type Greeting, isRunning, type KeeperOrder, RECALL, readRecord } from './keeper-record.ts';
import type { Lease, Wish } from './lease.ts';
import { canShowWindows, dataMode, profileFolder, visibleByDefault } from './settings.ts';

const LOCKING = {
  stale: 5000,
  update: 1000,
  retries: { retries: 1500, factor: 1, minTimeout: 40 },
  // At worst two browsers start, and Chrome itself turns the second away.
  onCompromised(): void {},
};

async function joinKeeper(profile: string): Promise<Lease | undefined> {
  const record = await readRecord(profile);
  if (!record || !isRunning(record.pid)) return undefined;
  const socket = connect(record.port, '127.0.0.1');
  const closed = new Promise<undefined>((resolve) => socket.on('close', () => resolve(undefined)));
  const lines = createInterface(socket).on('error', () => {});
  const greeted = new Promise<string>((resolve) => lines.once('line', resolve));
  const recalled = new Promise<void>((resolve) => lines.on('line', (line) => line === RECALL && resolve()));
  socket.on('error', () => {}).write(`${record.token}\n`);
  const line = await Promise.race([greeted, closed]);
  if (!line) return undefined;
  const greeting = JSON.parse(line) as Greeting;
  if ('error' in greeting) {
    socket.destroy();
    throw refusal(greeting.error);
  }
  const recall = (): Promise<void> => {
    socket.write(`${RECALL}\n`);
    return closed;
  };
  const { socketUrl, visible } = greeting;
  return { socketUrl, kept: { visible, recalled, recall }, release: () => void socket.destroy() };
}

async function startKeeper(order: KeeperOrder): Promise<Lease> {
  await privateFolder(order.profile);
  // The build puts the keeper beside every bundle that holds this module.
  const program = join(dirname(fileURLToPath(import.meta.url)), 'keeper.js');
  const keeper = spawn(process.execPath, [program, JSON.stringify(order)], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await Promise.race([once(keeper.stdout, 'data'), once(keeper, 'exit')]);
  keeper.stdout.destroy();
  keeper.unref();
  const lease = await joinKeeper(order.profile);
  if (!lease) throw refusal(`The browser's keeper, ${program}, did not start.`);
  return lease;
}

async function joinOrStart(profile: string, wish: Wish): Promise<Lease> {
  const wanted = wish.visible && !canShowWindows() ? undefined : wish.visible;
  const order = { profile, visible: wanted ?? visibleByDefault(), throwaway: dataMode() === 'sandbox' };
  const running = (await joinKeeper(profile)) ?? (await withoutKeeper(order));
  if (!running) return startKeeper(order);
  const { kept } = running;
  if (!kept || (!wish.fresh && (wanted ?? kept.visible) === kept.visible)) return running;
  await kept.recall();
  return startKeeper(order);
}

/** A browser on this profile that has no keeper is ours if the keeper was killed, and otherwise somebody else's. */
async function withoutKeeper(order: KeeperOrder): Promise<Lease | undefined> {
  const socketUrl = await announcedSocket(order.profile);
  if (!socketUrl) return undefined;
  const record = await readRecord(order.profile);
  if (record?.socketUrl !== socketUrl) return { socketUrl, release() {} };
  return startKeeper({ ...order, visible: record.visible === true, orphan: socketUrl });
}

export async function leaseKeptBrowser(wish: Wish): Promise<Lease> {
  const profile = await privateFolder(profileFolder());
  if (!process.env.CHROME_USER_DATA_DIR) await chmod(profile, 0o700);
  const unlock = await lock(profile, { ...LOCKING, lockfilePath: join(profile, 'webmcp-keeper.lock') });
  try {
    return await joinOrStart(profile, wish);
  } finally {
    // A throwaway profile may have been removed meanwhile, with the lock in it.
    await unlock().catch(() => {});
  }
}
