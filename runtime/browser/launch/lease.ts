import { refusal } from '../../base/failure.ts';

/** The right to use a browser. One that we launched ends soon after its last lease. */
export interface Lease {
  socketUrl: string;
  release(): void;
}

/** Finds or starts the browser that the settings ask for. */
export async function leaseBrowser(): Promise<Lease> {
  const address = process.env.BROWSER_WS_ENDPOINT || process.env.CHROME_CDP_URL;
  if (!address) throw refusal('Set CHROME_CDP_URL to the address of a browser.');
  if (address.startsWith('ws')) return { socketUrl: address, release() {} };
  const version = (await (await fetch(new URL('/json/version', address))).json()) as { webSocketDebuggerUrl: string };
  return { socketUrl: version.webSocketDebuggerUrl, release() {} };
}
