import { readFileSync } from 'node:fs';
import { Session } from '../../runtime/browser/session.ts';

const MS_PER_TICK = 10;

/** The processor time that a process has used so far. It needs Linux. */
export function processorMs(pid: number): number {
  const [, fields = ''] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ');
  const [user, system] = fields.split(' ').slice(11);
  return (Number(user) + Number(system)) * MS_PER_TICK;
}

/** The same for all of a browser's processes that are still running. */
export async function browserProcessorMs(socketUrl: string): Promise<number> {
  const session = await Session.connect(socketUrl);
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.disconnect();
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
}
