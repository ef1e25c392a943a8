import { defineConfig } from 'vitest/config';
import { pageScript, SCRIPT_SUFFIX } from './scripts/bundling.mjs';

const pageScripts = {
  name: 'page-scripts',
  enforce: 'pre',
  async load(id) {
    if (!id.endsWith(SCRIPT_SUFFIX)) return undefined;
    return `export default ${JSON.stringify(await pageScript(id.slice(0, -SCRIPT_SUFFIX.length)))}`;
  },
};

export default defineConfig({
  plugins: [pageScripts],
  test: {
    include: ['tests/**/*.test.ts'],
    testTimeout: 90_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    // Loading Playwright and the MCP client again for each file would add half a minute.
    isolate: false,
    setupFiles: 'tests/support/fresh-state.ts',
    expect: { poll: { timeout: 20_000 } },
    globalSetup: 'tests/support/scratch.ts',
  },
});
