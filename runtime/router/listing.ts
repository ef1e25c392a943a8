import { type Catalogue, type CataloguedApp, holdsServer, isOriginalServer, serverOf } from './catalogue.ts';
import { patternOf } from './match.ts';
import { versionOf } from './versions.ts';

export interface AppSummary {
  app: string;
  displayName?: string;
  version: string;
  versions: string[];
  url?: string;
  operationCount?: number;
  confidence?: number;
  path: string;
  state: 'ready' | 'unbound' | 'not downloaded' | 'needs consent';
  /** Why its `urlPattern` matches nothing. */
  patternFault?: string;
}

export function summaryOf(app: CataloguedApp, version?: string): AppSummary {
  const { entry, folder } = serverOf(app, version);
  const { displayName, url, urlPattern, mcps } = app.entry;
  function state(): AppSummary['state'] {
    if (!url && !urlPattern) return 'unbound';
    if (!holdsServer(folder)) return 'not downloaded';
    return isOriginalServer(folder) && !entry.codeAllowed ? 'needs consent' : 'ready';
  }
  return {
    app: app.name,
    displayName,
    version: versionOf(entry),
    versions: mcps.map(versionOf),
    url: entry.url ?? url,
    operationCount: entry.operationCount,
    confidence: entry.confidence,
    path: folder,
    state: state(),
    patternFault: patternOf(app)?.fault,
  };
}

export const listApps = ({ apps }: Catalogue): AppSummary[] =>
  [...apps.values()]
    .filter(({ entry }) => entry.mcps.length)
    .map((app) => summaryOf(app))
    .sort((a, b) => a.app.localeCompare(b.app));
