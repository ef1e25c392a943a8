import { execFile } from 'node:child_process';
import { WEBMCP } from './mcp.ts';
import { scratchFolder } from './scratch.ts';

export interface CliOptions {
  env?: Record<string, string>;
  cwd?: string;
  /** Another copy of the command. */
  bin?: string;
}

/** Runs `webmcp ARGS` in `home`. `body` is the output of a command given `--json`. */
export function webmcp(home: string, args: string[], { env, cwd = scratchFolder(), bin = WEBMCP }: CliOptions = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string; body: any }>((resolve) => {
    const options = { cwd, env: { ...process.env, WEBMCP_HOME: home, ...env } };
    execFile(process.execPath, [bin, ...args], options, (error, stdout, stderr) => {
      const body = args.includes('--json') && stdout ? JSON.parse(stdout) : undefined;
      resolve({ code: Number(error?.code ?? 0), stdout, stderr, body });
    });
  });
}
