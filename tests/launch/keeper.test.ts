import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { webmcp } from '../support/cli.ts';
import { type Mcp, startRouter, WEBMCP } from '../support/mcp.ts';
import { startSite } from '../support/site.ts';
import { isAlive, launcher, SOON } from './launcher.ts';

const cookies: string[] = [];
let signIns = 0;
const site = await startSite({
  '/sign-in': ({ response }) => {
    response.setHeader('set-cookie', `session=${++signIns}; HttpOnly`);
    return '<img src="/who">';
  },
  '/who': ({ request }) => `<h1>${cookies.push(request.headers.cookie ?? 'nobody')}</h1>`,
});
afterAll(() => site.close());

async function whoAmI(router: Mcp) {
  cookies.length = 0;
  await router.must('geometra_connect', { pageUrl: `${site.url}/who?${Math.random()}` });
  return cookies.at(-1);
}

describe.skipIf(process.platform === 'win32').concurrent('a browser that we launch', () => {
  test.sequential('keeps a sign-in, is shared, recovers, and ends after its last user, even a killed one', async () => {
    const { env, home, launches, running } = launcher();
    const login = spawn(process.execPath, [WEBMCP, 'login', `${site.url}/sign-in`], {
      env: { ...process.env, ...env },
    });
    await expect.poll(() => cookies, SOON).toContain('session=1');
    login.stdin.end('\n');
    expect(await once(login, 'exit')).toEqual([0, null]);
    await expect.poll(running, SOON).toBe(0);
    expect(statSync(home).mode & 0o077).toBe(0);

    const [one, two] = await Promise.all([startRouter(env), startRouter(env)]);
    await Promise.all([one, two].map((router) => router.must('webmcp_manage', { action: 'status' })));
    expect(launches()).toHaveLength(2);
    expect([await whoAmI(one), await whoAmI(two)]).toEqual(['session=1', 'session=1']);
    expect(signIns, 'the tabs of the last run are not loaded again').toBe(1);
    await one.close();
    expect(await whoAmI(two)).toBe('session=1');

    process.kill(launches()[1]?.pid as number, 'SIGKILL');
    await expect.poll(running, SOON).toBe(0);
    expect(await whoAmI(two)).toBe('session=1');
    expect(launches()).toHaveLength(3);

    process.kill(two.pid, 'SIGKILL');
    await expect.poll(running, SOON).toBe(0);
  });

  test.sequential('is launched again with a window for a sign-in, once the call of another client has ended', async () => {
    const { env, launches, running } = launcher();
    let answer = () => {};
    const asked = new Promise<void>((resolve) => {
      site.routes['/slow'] = () => new Promise((send) => resolve(void (answer = () => send('<h1>Slow</h1>'))));
    });
    const router = await startRouter(env);
    const person = await startRouter({ ...env, BROWSER_MODE: 'visible' });
    await router.must('geometra_connect', { pageUrl: `${site.url}/sign-in` });
    const slow = router.must('geometra_connect', { pageUrl: `${site.url}/slow` });
    await asked;
    const signIn = person.must('webmcp_manage', { action: 'login', url: `${site.url}/who` });
    setTimeout(() => answer(), 1000);
    await Promise.all([slow, signIn]);
    expect(launches().map(({ flags }) => flags.includes('--headless'))).toEqual([true, false]);
    expect(await whoAmI(router)).toBe(`session=${signIns}`);
    expect(launches()).toHaveLength(2);
    await Promise.all([router.close(), person.close()]);
    await expect.poll(running, SOON).toBe(0);
  });

  test('is taken over when its keeper was killed', async ({ expect }) => {
    const { env, home, launches } = launcher();
    const router = await startRouter(env);
    await router.must('webmcp_manage', { action: 'status' });
    const { pid, keeper } = launches()[0] ?? { pid: 0, keeper: 0 };
    process.kill(keeper, 'SIGKILL');
    await router.close();
    await expect.poll(() => isAlive(keeper), SOON).toBe(false);
    expect((await webmcp(home, ['doctor', '--json'], { env })).body.success).toBe(true);
    expect(launches()).toHaveLength(1);
    await expect.poll(() => isAlive(pid), SOON).toBe(false);
  });

  test('leaves nothing of a sandbox behind', async ({ expect }) => {
    const { env, home, launches, running } = launcher({ DATA_MODE: 'sandbox' });
    const { code, body } = await webmcp(home, ['doctor', '--json'], { env });
    expect({ code, statuses: body.checks.map(({ status }) => status) }).toEqual({
      code: 0,
      statuses: Array(5).fill('ok'),
    });
    expect(launches()[0]?.flags).toContain('--enable-features=WebMCP');
    expect(launches()[0]?.flags.includes('--no-sandbox')).toBe(process.getuid?.() === 0);
    await expect.poll(running, SOON).toBe(0);
    expect(readdirSync(home)).toEqual(['sandboxes']);
    expect(readdirSync(join(home, 'sandboxes'))).toEqual([]);
  });

  test.each([
    [{ CHROME_PATH: '/no/such/chrome' }, '/no/such/chrome cannot be run'],
    [{ CHROME_PATH: process.execPath }, 'ended as it started'],
    [{ BROWSER_MODE: 'hidden' }, 'BROWSER_MODE must be visible or headless'],
  ])('doctor names what is wrong with %o', async (settings, cause) => {
    const { env, home } = launcher(settings);
    const { code, stdout } = await webmcp(home, ['doctor'], { env });
    expect(stdout).toContain(cause);
    expect(code).toBe(1);
  });
});
