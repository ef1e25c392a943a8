import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { refusal } from '../base/failure.ts';
import { packageFolder } from '../base/package-folder.ts';
import { quote, quoteAll } from '../base/text.ts';
import {
  type AppEntry,
  CATALOGUE_FILE,
  type CatalogueFile,
  readCatalogueFile,
  type ServerEntry,
  userCataloguePath,
} from './catalogue-file.ts';
import { entryAt, splitVersion } from './versions.ts';

export interface CataloguedApp {
  name: string;
  entry: AppEntry;
  /** The folder that its servers' paths start from. */
  root: string;
  shipped: boolean;
}

export interface CataloguedServer {
  app: CataloguedApp;
  entry: ServerEntry;
  folder: string;
}

/** The entry point of a server made by the original AutoWebMCP. */
export const ORIGINAL_ENTRY = 'index.mjs';

export const isOriginalServer = (folder: string): boolean => existsSync(join(folder, ORIGINAL_ENTRY));

export const holdsServer = (folder: string): boolean =>
  existsSync(join(folder, 'manifest.json')) || isOriginalServer(folder);

/** Changes whenever the file is written or replaced. */
export function fileStamp(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${path} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** The user's catalogue laid over the one we ship. */
export class Catalogue {
  private static latest?: { stamp: string; catalogue: Catalogue };
  /** In the order they were added, ours first. */
  readonly apps = new Map<string, CataloguedApp>();
  repository?: string;

  /** The catalogue as it is on disk now. It is parsed again only after a change. */
  static async current(): Promise<Catalogue> {
    const path = userCataloguePath();
    const stamp = fileStamp(path);
    if (Catalogue.latest?.stamp === stamp) return Catalogue.latest.catalogue;
    const catalogue = new Catalogue();
    catalogue.add(await readCatalogueFile(join(packageFolder(), CATALOGUE_FILE)), packageFolder(), true);
    catalogue.add(await readCatalogueFile(path), dirname(path), false);
    Catalogue.latest = { stamp, catalogue };
    return catalogue;
  }

  /** The server that `APP` or `APP@VERSION` names. */
  server(name: string): CataloguedServer {
    const [appName, version] = splitVersion(name);
    const app = this.apps.get(appName);
    if (app) return serverOf(app, version);
    const known = this.apps.size ? `The catalogue has ${quoteAll([...this.apps.keys()])}.` : 'The catalogue is empty.';
    throw refusal(`There is no app named ${quote(appName)}. ${known}`, { notFound: true });
  }

  private add({ applications, repository }: CatalogueFile, root: string, shipped: boolean): void {
    this.repository = repository ?? this.repository;
    for (const [name, entry] of Object.entries(applications)) {
      this.apps.delete(name);
      this.apps.set(name, { name, entry, root, shipped });
    }
  }
}

export function serverOf(app: CataloguedApp, version?: string): CataloguedServer {
  const entry = entryAt(app.name, app.entry, version);
  return { app, entry, folder: resolve(app.root, entry.path) };
}
