import { Failure } from '../base/failure.ts';
import { clip, tidy } from '../base/text.ts';
import { originOf } from '../base/urls.ts';
import type { Driver } from '../browser/driver.ts';
import type { Exchange } from '../browser/network.ts';
import { complaintIn, fitsRequest } from './requests.ts';
import { refuseSignInPage, signInNeeded } from './sign-in.ts';

/** Many a page asks for something optional and gets a 404, or drops a request that it no longer needs. */
const broke = ({ status, error }: Exchange): boolean =>
  status === undefined
    ? error?.startsWith('net::') === true && !error.includes('ABORTED')
    : status >= 500 || [401, 403, 429].includes(status);

/** Throws if the page or the rows' `request` failed or, when the rows `areMissing`, if any call to the app did. */
export async function refuseFailedRequests(
  driver: Driver,
  exchanges: Exchange[],
  areMissing: boolean,
  request?: string,
): Promise<void> {
  const page = exchanges.findLast(({ navigates }) => navigates);
  const latest = new Map(exchanges.map((exchange) => [exchange.url, exchange]));
  const isOwnCall = ({ type, url }: Exchange): boolean =>
    /XHR|Fetch/.test(type) && originOf(url) === originOf(driver.tab.url);
  const data = request
    ? exchanges.findLast((exchange) => fitsRequest(request, exchange))
    : [...latest.values()].find((exchange) => areMissing && isOwnCall(exchange) && broke(exchange));
  for (const exchange of [page, data]) {
    if (!exchange) continue;
    const { method, url, status, error, navigates } = exchange;
    if (status === 401) throw signInNeeded(driver.tab.url);
    const answer = navigates ? '' : await driver.deadline.race(exchange.answer());
    const complaint = complaintIn(answer);
    if (status === undefined ? !error : status < 400 && !complaint) continue;
    await refuseSignInPage(driver);
    const said = clip(tidy(complaint ?? (navigates ? await driver.ask('pageText') : answer)), 200);
    throw new Failure(
      'state_error',
      `The rows could not be read: ${method} ${new URL(url).pathname} gave ${status ?? error} ${JSON.stringify(said)}.`,
    );
  }
}
