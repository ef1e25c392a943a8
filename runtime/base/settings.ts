import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { refusal } from './failure.ts';

const DEFAULT_TIMEOUT_MS = 30_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The folder for the user's catalogue, servers, recordings and browser profile. */
export const homeFolder = (): string => resolve(process.env.WEBMCP_HOME || envPaths('webmcp', { suffix: '' }).data);

export function callTimeoutMs(): number {
  const text = process.env.WEBMCP_TIMEOUT_MS;
  const limit = text ? Number(text) : DEFAULT_TIMEOUT_MS;
  if (limit > 0 && limit <= LONGEST_TIMER_MS) return limit;
  throw refusal(`WEBMCP_TIMEOUT_MS must be a positive number of milliseconds, not "${text}".`);
}
