import { execFileSync } from 'node:child_process';
import { Session } from '../../runtime/browser/session.ts';

/** Resident megabytes, summed. It needs `ps`, so Linux or macOS. */
export function residentMb(...pids: number[]): number {
  const lines = execFileSync('ps', ['-o', 'rss=', '-p', pids.join()], { encoding: 'utf8' }).trim();
  return lines.split(/\s+/).reduce((sum, kilobytes) => sum + Number(kilobytes), 0) / 1024;
}

/** All of a browser's processes. Memory that they share is counted in each. */
export async function browserMb(socketUrl: string): Promise<number> {
  const session = await Session.connect(socketUrl);
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.disconnect();
  return residentMb(...processInfo.map(({ id }) => id));
}
