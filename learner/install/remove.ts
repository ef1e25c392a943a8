import { rmdir } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { refusal } from '../../runtime/base/failure.ts';
import { homeFolder } from '../../runtime/base/settings.ts';
import { Catalogue, holdsServer } from '../../runtime/router/catalogue.ts';
import { appIn, editCatalogue, type ServerEntry } from '../../runtime/router/catalogue-file.ts';
import { activate, activeEntry, entryAt, splitVersion, versionOf } from '../../runtime/router/versions.ts';
import { discard } from './staging.ts';

const folderOf = ({ path }: ServerEntry): string => resolve(homeFolder(), path);

/** Drops an app, or one version of it. A folder outside our own MCPs/ is the user's, and stays. */
export async function remove(name: string): Promise<{ app: string; removed: string[]; active?: string }> {
  const [app, version] = splitVersion(name);
  const known = await Catalogue.current();
  if (!known.apps.has(app)) known.server(app);
  const { unused, ...result } = await editCatalogue((catalogue) => {
    const entry = appIn(catalogue, app);
    if (!entry) throw refusal(`${app} comes with this package and is not installed.`, { notFound: true });
    const gone = version === undefined ? entry.mcps : [entryAt(app, entry, version)];
    entry.mcps = entry.mcps.filter((server) => !gone.includes(server));
    const active = activeEntry(entry);
    if (active) activate(entry, active);
    else delete catalogue.applications[app];
    const kept = Object.values(catalogue.applications).flatMap(({ mcps }) => mcps.map(folderOf));
    const unused = gone.map(folderOf).filter((folder) => !kept.some((other) => (other + sep).startsWith(folder + sep)));
    return { app, removed: gone.map(versionOf), active: active && versionOf(active), unused };
  });
  for (const folder of unused) {
    if (!folder.startsWith(join(homeFolder(), 'MCPs') + sep) || !holdsServer(folder)) continue;
    await discard(folder);
    await rmdir(dirname(folder)).catch(() => {});
  }
  return result;
}
