import { type Failure, refusal } from '../base/failure.ts';
import type { Driver } from '../browser/driver.ts';

/** A single-sign-on page that needs nothing from the person sends them back within this time. */
const SILENT_REDIRECT_MS = 1500;

export const signInNeeded = (url: string): Failure =>
  refusal(
    `The app asks you to sign in (${url.split('?')[0]}). Sign in by hand, in this browser or with "webmcp login", then call again.`,
    { authRequired: true },
  );

/** Throws if the tab has come to rest on a sign-in page. */
export async function refuseSignInPage(driver: Driver): Promise<void> {
  const { tab } = driver;
  if (!(await driver.ask('asksToSignIn'))) return;
  const page = tab.frames.main;
  await driver.settle({ withinMs: SILENT_REDIRECT_MS * 2 });
  const hasPassword = await driver.ask('asksForPassword');
  for (
    const end = performance.now() + (hasPassword ? 0 : SILENT_REDIRECT_MS);
    performance.now() < end && tab.frames.main === page;
  )
    await driver.nextChange();
  if ((await driver.mainFrame()) === page && (await driver.ask('asksToSignIn'))) throw signInNeeded(tab.url);
}
