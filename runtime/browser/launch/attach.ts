// Finds the socket of a browser that somebody else started.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { messageOf, refusal } from '../../base/failure.ts';
import { rememberSecret } from '../../base/secrets.ts';

const ANSWER_MS = 10_000;
const USUAL_PORT = 9222;
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

export const ACTIVE_PORT_FILE = 'DevToolsActivePort';

/** Where the person's everyday Chrome, Chromium and Edge keep their data. */
function everydayProfiles(): string[] {
  const { env, platform } = process;
  if (env.CHROME_USER_DATA_DIR) return [env.CHROME_USER_DATA_DIR];
  if (platform === 'darwin') {
    const root = join(homedir(), 'Library/Application Support');
    return ['Google/Chrome', 'Chromium', 'Microsoft Edge'].map((name) => join(root, name));
  }
  if (platform === 'win32') {
    const root = env.LOCALAPPDATA || join(homedir(), 'AppData/Local');
    return ['Google/Chrome', 'Chromium', 'Microsoft/Edge'].map((name) => join(root, name, 'User Data'));
  }
  const root = env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return ['google-chrome', 'chromium', 'microsoft-edge'].map((name) => join(root, name));
}

/** The socket that a browser running on this profile has announced. The file outlives a browser, so the port is tried. */
export async function announcedSocket(profile: string): Promise<string | undefined> {
  const text = await readFile(join(profile, ACTIVE_PORT_FILE), 'utf8').catch(() => '');
  const [, port, path] = /^(\d+)\s+(\/devtools\/\S+)/.exec(text) ?? [];
  if (!port) return undefined;
  // Opening the WebSocket itself would make an everyday Chrome ask its owner once more.
  const probe = connect(Number(port), '127.0.0.1');
  return once(probe, 'connect')
    .then(
      () => `ws://127.0.0.1:${port}${path}`,
      () => undefined,
    )
    .finally(() => probe.destroy());
}

const everydaySockets = async (): Promise<string[]> =>
  (await Promise.all(everydayProfiles().map(announcedSocket))).filter((socket) => socket !== undefined);

async function askForSocket(address: URL): Promise<string> {
  const question = new URL(`${address.pathname.replace(/\/$/, '')}/json/version${address.search}`, address.origin);
  const login = decodeURIComponent(`${address.username}:${address.password}`);
  const headers = address.username ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` } : undefined;
  const response = await fetch(question, { headers, signal: AbortSignal.timeout(ANSWER_MS) });
  if (response.status === 404 && LOOPBACK.includes(address.hostname)) {
    // Debugging that was turned on at chrome://inspect serves no /json.
    const announced = (await everydaySockets()).find((socket) => new URL(socket).port === address.port);
    if (announced) return announced;
  }
  if (!response.ok) throw new Error(`it answered with status ${response.status}`);
  const { webSocketDebuggerUrl } = (await response.json()) as { webSocketDebuggerUrl: string };
  // Behind a tunnel or in a container, the browser does not know the address that reaches it.
  const socket = new URL(address);
  socket.protocol = address.protocol.replace('http', 'ws');
  socket.pathname = new URL(webSocketDebuggerUrl).pathname;
  socket.search ||= new URL(webSocketDebuggerUrl).search;
  return socket.href;
}

/** The socket of the browser that this environment variable names. */
export async function socketNamedBy(variable: string): Promise<string> {
  const text = process.env[variable]?.trim() ?? '';
  const spelled = text.includes('://') ? text : `http://${text}`;
  if (!/^(http|ws)s?:/i.test(spelled) || !URL.canParse(spelled)) {
    throw refusal(`${variable} must be an http(s) or ws(s) address.`);
  }
  const address = new URL(spelled);
  for (const [key, value] of address.searchParams) if (/token|key|secret|auth/i.test(key)) rememberSecret(value);
  rememberSecret(address.password);
  if (address.protocol.startsWith('ws')) return address.href;
  return askForSocket(address).catch((error: Error) => {
    throw refusal(`No browser answers at ${address.origin} (${variable}): ${messageOf(error.cause ?? error)}.`);
  });
}

/** The person's own browser, if it allows debugging: on the usual port, or wherever its profile says. */
export async function everydayBrowser(port: number = USUAL_PORT): Promise<string | undefined> {
  return askForSocket(new URL(`http://127.0.0.1:${port}`)).catch(async () => (await everydaySockets())[0]);
}
