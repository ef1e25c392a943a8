import type { Page } from 'playwright-core';
import { afterAll, beforeAll } from 'vitest';
import { startBrowser, type TestBrowser } from './browser.ts';
import { type Mcp, startMcp, startRouter } from './mcp.ts';

export interface Lesson {
  name: string;
  url: string;
  /** What the person does. */
  act: (page: Page) => Promise<unknown>;
  values?: Record<string, unknown>;
  returns?: string[];
}

/** One browser and one router for a test file, and the means to teach with them. */
export function useClassroom(browserArgs: string[] = []) {
  const servers: Mcp[] = [];
  const room = {
    browser: undefined as unknown as TestBrowser,
    router: undefined as unknown as Mcp,

    /** Records a demonstration, and returns the raw result of learn_stop. */
    async show(app: string, { url, act, ...stop }: Lesson) {
      const { targetId } = await room.router.must('learn_start', { app, url });
      await room.browser.asPerson(targetId, act);
      return room.router.call('learn_stop', stop);
    },

    /** Records a demonstration that has to be learned, and returns what was inferred. */
    async teach(app: string, lesson: Lesson) {
      const { ok, body, text } = await room.show(app, lesson);
      if (!ok) throw new Error(`${lesson.name} was not learned: ${text}`);
      return body;
    },

    /** Generates the app's server and starts it on its own. */
    async serve(app: string, env: Record<string, string> = {}) {
      const { path } = await room.router.must('learn_generate', { app });
      const server = await startMcp([path], { CHROME_CDP_URL: room.browser.url, ...env });
      servers.push(server);
      return { ...server, path: path as string };
    },
  };
  beforeAll(async () => {
    room.browser = await startBrowser(browserArgs);
    room.router = await startRouter({ CHROME_CDP_URL: room.browser.url });
  });
  afterAll(async () => {
    await Promise.all([room.router, ...servers].map((server) => server.close()));
    await room.browser.close();
  });
  return room;
}
