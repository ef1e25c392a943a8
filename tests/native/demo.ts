import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Runs Node with these arguments and a free port, until it prints the address of its app. */
export async function startApp(args: string[], cwd: string, env: Record<string, string> = {}) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, PORT: '0', ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    const [url] = /ws:\S+/.exec(line) ?? [];
    if (!url) continue;
    return {
      url,
      async close() {
        child.kill();
        await exited;
      },
    };
  }
  throw new Error('The app did not start');
}

/** What `npm run server` runs, less the check for dependencies. */
export const startDemo = (tasks = 4) =>
  startApp(['../../scripts/run.mjs', 'server.ts'], 'demos/mcp-native-crud', { TASKS: String(tasks) });
