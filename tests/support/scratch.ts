import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let root = process.env.WEBMCP_TEST_SCRATCH;

/** An empty folder that is removed when the test run, demo or benchmark ends. */
export function scratchFolder(): string {
  if (!root) process.once('exit', makeScratchRoot());
  return mkdtempSync(join(root as string, 'f-'));
}

/** Vitest's global set-up: its workers are killed, so they cannot clean up after themselves. */
export default function makeScratchRoot(): () => void {
  const folder = mkdtempSync(join(tmpdir(), 'webmcp-test-'));
  root = process.env.WEBMCP_TEST_SCRATCH = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}
