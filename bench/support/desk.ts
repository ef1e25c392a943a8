import type { Desk, Way } from '../../tests/faults/desk.ts';
import type { TestBrowser } from '../../tests/support/browser.ts';
import type { Mcp } from '../../tests/support/mcp.ts';

/** Teaches the router these ways of saving, as the app `desk`. Returns the folder of its server. */
export async function learnDesk(
  { desk, browser, router }: { desk: Desk; browser: TestBrowser; router: Mcp },
  ways: Way[],
): Promise<string> {
  for (const way of ways) {
    const { url, act, ...stop } = desk.lesson(way);
    await browser.asPerson((await router.must('learn_start', { app: 'desk', url })).targetId, act);
    await router.must('learn_stop', stop);
  }
  return (await router.must('learn_generate', { app: 'desk' })).path;
}
