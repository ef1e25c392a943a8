import { everydayBrowser, socketNamedBy } from './attach.ts';
import { dataMode } from './settings.ts';

/** What a caller needs of a browser that we launch. One that is running otherwise is launched again. */
export interface Wish {
  /** Has no effect where there is no display. */
  visible?: boolean;
  /** Launch it again in any case. */
  fresh?: boolean;
  /** Pass over BROWSER_WS_ENDPOINT. */
  local?: boolean;
}

/** The right to use a browser. One that we launched ends soon after its last lease. */
export interface Lease {
  /** May hold a token: never show it. */
  socketUrl: string;
  /** Present if we launched the browser. */
  kept?: {
    visible: boolean;
    /** Resolves when the browser is about to be launched again, and waits for this lease to be released. */
    recalled: Promise<void>;
    /** Has every user let go, and resolves once the browser has ended. */
    recall(): Promise<void>;
  };
  release(): void;
}

async function browserToAttachTo({ local }: Wish): Promise<string | undefined> {
  const variable = [...(local ? [] : ['BROWSER_WS_ENDPOINT']), 'CHROME_CDP_URL'].find((name) => process.env[name]);
  if (variable) return socketNamedBy(variable);
  return dataMode() === 'user' ? everydayBrowser() : undefined;
}

/** Finds or starts the browser that the settings ask for. */
export async function leaseBrowser(wish: Wish = {}): Promise<Lease> {
  const socketUrl = await browserToAttachTo(wish);
  if (socketUrl) return { socketUrl, release() {} };
  return (await import('./kept-browser.ts')).leaseKeptBrowser(wish);
}
