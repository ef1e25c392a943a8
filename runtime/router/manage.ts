import { messageOf, refusal } from '../base/failure.ts';
import { browserStatus, relaunchBrowser, signInByHand } from '../browser/launch/control.ts';
import { checkMayRedefine } from '../control/rules.ts';
import type { Call, Result } from '../mcp/tool.ts';
import { Catalogue } from './catalogue.ts';
import { listApps } from './listing.ts';
import { webAddress } from './match.ts';
import type { Servers } from './servers.ts';
import { splitVersion, useVersion } from './versions.ts';

export interface ManageInput {
  action: 'status' | 'relaunch' | 'login' | 'validate' | 'rollback';
  app?: string;
  url?: string;
  version?: string;
}

const MOST_LISTED = 100;

async function signInAddress({ app, url }: ManageInput, shown: string | undefined): Promise<string> {
  const server = app && !url ? (await Catalogue.current()).server(app) : undefined;
  const address = server ? (server.entry.url ?? server.app.entry.url) : (url ?? shown);
  if (!address) throw refusal('Give the url to sign in at, or an app that is bound to one.');
  return webAddress(address).href;
}

/** Installing and consent are left out on purpose: they are for a person at the command line. */
export async function manage(input: ManageInput, servers: Servers, call: Call): Promise<Result> {
  const { workspace } = servers;
  const { deadline } = call;
  switch (input.action) {
    case 'status': {
      const browser = await browserStatus(workspace, deadline).catch((error) => ({
        connected: false,
        error: messageOf(error),
      }));
      const all = listApps(await Catalogue.current()).filter(({ app }) => !input.app || app === input.app);
      const apps = all
        .slice(0, MOST_LISTED)
        .map(({ app, version, versions, url, state }) => ({ app, version, versions, url, state }));
      return {
        success: true,
        ...browser,
        apps,
        ...(all.length > MOST_LISTED && { moreApps: all.length - MOST_LISTED }),
      };
    }
    case 'relaunch':
      return { success: true, ...(await relaunchBrowser(workspace, deadline)) };
    case 'login':
      return {
        success: true,
        ...(await signInByHand(workspace, await signInAddress(input, workspace.openTab?.url), deadline)),
      };
    case 'validate':
      if (!input.app) throw refusal('Name the app to validate.');
      return { success: true, ...(await servers.upkeep.validate(input.app, servers, call)) };
    case 'rollback': {
      if (!input.app) throw refusal('Name the app to roll back.');
      checkMayRedefine();
      const [app, version = input.version] = splitVersion(input.app);
      return { success: true, ...(await useVersion(app, version)) };
    }
  }
}
