// The commands that say what is installed: list, show and route.
import { Deadline } from '../runtime/base/deadline.ts';
import { callTimeoutMs } from '../runtime/base/settings.ts';
import { Workspace } from '../runtime/browser/workspace.ts';
import { Catalogue } from '../runtime/router/catalogue.ts';
import { listApps, summaryOf } from '../runtime/router/listing.ts';
import { Router } from '../runtime/router/router.ts';
import type { Servers } from '../runtime/router/servers.ts';
import type { Offer } from '../runtime/router/task.ts';
import { splitVersion } from '../runtime/router/versions.ts';
import { columns, type OutputOptions, report } from './report.ts';
import { installedServers } from './servers.ts';

export async function withServers<T>(work: (servers: Servers, deadline: Deadline) => Promise<T>): Promise<T> {
  const servers = installedServers(new Workspace());
  try {
    return await Deadline.run(callTimeoutMs(), (deadline) => work(servers, deadline));
  } finally {
    await servers.close();
    await servers.workspace.close();
  }
}

function describeTool({ name, description, inputSchema, confidence }: Offer): string {
  const { properties = {}, required = [] } = inputSchema;
  const parameters = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
  return `  ${name}(${parameters.join(', ')})${confidence === null ? '' : `  confidence ${confidence}`}\n      ${description}`;
}

export const list = (options: OutputOptions): Promise<void> =>
  report(
    options,
    async () => ({ apps: listApps(await Catalogue.current()) }),
    ({ apps }) => {
      if (!apps.length) return ['No apps yet. Get one with "webmcp learn URL" or "webmcp install SOURCE".'];
      const rows = apps.map(({ app, version, operationCount, state, url }) => [
        app,
        version,
        String(operationCount ?? ''),
        state,
        url ?? '',
      ]);
      const faults = apps.map(
        ({ app, patternFault }) => patternFault && `The urlPattern of ${app} matches nothing. ${patternFault}`,
      );
      return [...columns([['APP', 'VERSION', 'TOOLS', 'STATE', 'URL'], ...rows]), ...faults];
    },
  );

export const show = (name: string, options: OutputOptions): Promise<void> =>
  report(
    options,
    async () => {
      const offers = await withServers((servers, deadline) => servers.preview(name, deadline));
      const { app } = (await Catalogue.current()).server(name);
      return { ...summaryOf(app, splitVersion(name)[1]), tools: offers };
    },
    ({ app, version, versions, url, path, tools }) => [
      ...columns([
        ['App', `${app} ${version}`],
        ['Address', url ?? `none; bind it with "webmcp install ${app} --url URL"`],
        ['Versions', versions.join(', ')],
        ['Folder', path],
      ]),
      'Tools',
      ...tools.map(describeTool),
    ],
  );

export const route = (url: string, options: OutputOptions & { task?: string; open?: boolean }): Promise<void> =>
  report(
    options,
    () =>
      withServers((servers, deadline) =>
        new Router(servers, options.open === true).route({ url, task: options.task }, deadline),
      ),
    ({ tier, app, version, tools, unmatched, otherApps, unavailable = [], pageNotChecked }) => [
      tier === 'generic'
        ? `generic: the geometra tools. To learn this app, run "webmcp learn ${url}".`
        : `${tier}: ${app} ${version ?? ''}`,
      ...tools.map(describeTool),
      unmatched && `No tool for: ${unmatched.join('; ')}`,
      otherApps && `Also at this address: ${otherApps.join(', ')}`,
      ...unavailable.map(({ app: name, error }) => `${name} cannot be used: ${error}`),
      pageNotChecked && `The page's own tools were not checked: ${pageNotChecked}`,
    ],
  );
