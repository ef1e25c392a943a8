import { Launcher } from 'chrome-launcher';

/** The path of the browser to launch, if there is one. */
export const findBrowser = (): string | undefined => process.env.CHROME_PATH || Launcher.getInstallations()[0];
