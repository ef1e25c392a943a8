import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { messageOf, refusal } from '../../runtime/base/failure.ts';
import { clip } from '../../runtime/base/text.ts';
import { proxies } from '../../runtime/browser/launch/proxy.ts';
import { isLoopback } from '../../runtime/router/match.ts';
import { LARGEST_ARCHIVE_MB } from './archive.ts';

const TRANSFER_LIMIT_MS = 120_000;
const MOST_REDIRECTS = 5;

const run = promisify(execFile);

function checkEncrypted(url: URL): void {
  if (['https:', 'ssh:', 'file:'].includes(url.protocol) || isLoopback(url)) return;
  throw refusal(`${url.href} is not encrypted, so what it sends could be changed on the way. Use https or ssh.`);
}

export async function withinLimit(source: AsyncIterable<Uint8Array>, name: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > LARGEST_ARCHIVE_MB * 2 ** 20)
      throw refusal(`${name} is larger than the limit of ${LARGEST_ARCHIVE_MB} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

const rootOf = (error: Error): Error => (error.cause instanceof Error ? rootOf(error.cause) : error);

function throughProxy(): EnvHttpProxyAgent {
  const { proxy } = proxies().find(({ scheme }) => scheme === 'https') ?? {};
  return new EnvHttpProxyAgent({ httpProxy: '', httpsProxy: proxy?.protocol.startsWith('http') ? proxy.href : '' });
}

/** Returns undefined where the server has no such file, or none that it shows without a sign-in. */
export async function download(address: string): Promise<Buffer | undefined> {
  const signal = AbortSignal.timeout(TRANSFER_LIMIT_MS);
  let url = new URL(address);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    checkEncrypted(url);
    const dispatcher = isLoopback(url) ? undefined : throughProxy();
    const response = await fetch(url, { redirect: 'manual', signal, dispatcher }).catch((error: Error) => {
      throw refusal(`${address} could not be downloaded: ${messageOf(rootOf(error))}.`);
    });
    if (response.ok && response.body) return withinLimit(response.body, address);
    await response.body?.cancel();
    const location = response.headers.get('location');
    if (response.status >= 500) throw refusal(`${address} could not be downloaded: status ${response.status}.`);
    if (!location) return undefined;
    url = new URL(location, url);
  }
  throw refusal(`${address} redirects more than ${MOST_REDIRECTS} times.`);
}

/** Clones with the user's own git, and so with their credentials and proxy. Links arrive as plain files. */
export async function clone(remote: string, folder: string): Promise<void> {
  if (/^\w+:\/\//.test(remote)) checkEncrypted(new URL(remote));
  // With no terminal of our own, nobody would see a prompt for a password.
  const prompt = process.stdin.isTTY ? {} : { GIT_TERMINAL_PROMPT: '0' };
  const env = { ...process.env, ...prompt, LC_ALL: 'C', GIT_ALLOW_PROTOCOL: 'https:http:ssh:file:git' };
  const git = (...options: string[]): Promise<unknown> =>
    run('git', ['clone', '--quiet', '-c', 'core.symlinks=false', ...options, '--', remote, folder], {
      env,
      timeout: TRANSFER_LIMIT_MS,
      windowsHide: true,
    });
  try {
    await git('--depth=1').catch((error: unknown) => {
      if (/does not support shallow/.test(messageOf(error))) return git();
      throw error;
    });
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    const why = code === 'ENOENT' ? 'git is not installed.' : stderr?.trim() || 'git did not finish in time.';
    throw refusal(`${remote} could not be cloned: ${clip(why, 500)}`);
  }
}

/** Installs what a server's package.json depends on, without running any package's scripts. */
export async function installDependencies(cwd: string): Promise<void> {
  const options = ['install', '--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  // On Windows npm is a batch file, which only a shell can start.
  await run('npm', options, { cwd, shell: process.platform === 'win32', timeout: TRANSFER_LIMIT_MS }).catch((error) => {
    throw refusal(`The server's dependencies could not be installed: ${clip(messageOf(error), 500)}`);
  });
}
