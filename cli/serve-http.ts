import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { refusal } from '../runtime/base/failure.ts';
import { rememberSecret } from '../runtime/base/secrets.ts';
import { homeFolder } from '../runtime/base/settings.ts';
import { privateFolder } from '../runtime/base/stored.ts';
import { serveHttp } from '../runtime/mcp/http.ts';
import { routerService } from './serve.ts';

export interface ServeHttpOptions {
  http: number;
  auth: boolean;
  maxClients: number;
  idle: number;
}

/** A made-up token is kept, so that clients' settings outlast a restart. */
async function findToken(): Promise<{ token: string; source: string }> {
  if (process.env.WEBMCP_HTTP_TOKEN) return { token: process.env.WEBMCP_HTTP_TOKEN, source: 'WEBMCP_HTTP_TOKEN' };
  const source = join(await privateFolder(homeFolder()), 'http-token');
  await writeFile(source, `${randomBytes(32).toString('base64url')}\n`, { flag: 'wx', mode: 0o600 }).catch(
    (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EEXIST') throw error;
    },
  );
  return { token: (await readFile(source, 'utf8')).trim(), source };
}

export async function serveOverHttp({ http: port, auth, maxClients, idle }: ServeHttpOptions): Promise<void> {
  const { token, source } = auth ? await findToken() : {};
  if (token !== undefined && !/^[!-~]+$/.test(token))
    throw refusal(`The token in ${source} must be one word of ASCII.`);
  rememberSecret(token ?? '');
  const url = await serveHttp(routerService, { port, token, mostClients: maxClients, idleMs: idle * 1000 });
  console.error(`Serving MCP at ${url}`);
  console.error(
    auth
      ? `Clients send "Authorization: Bearer TOKEN", with the token in ${source}`
      : 'No token is asked for: any program on this machine can act in your browser.',
  );
}
