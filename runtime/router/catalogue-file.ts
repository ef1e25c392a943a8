import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { refusal } from '../base/failure.ts';
import { withLock } from '../base/lock.ts';
import { checked, type Schema } from '../base/schema.ts';
import { homeFolder } from '../base/settings.ts';
import { readJson, writeJson } from '../base/stored.ts';

export const CATALOGUE_FILE = 'catalogue.json';
export const CATALOGUE_FORMAT = '2.0.0';
const LARGEST_BYTES = 16 * 2 ** 20;

/** One version of an app's server. */
export interface ServerEntry {
  name: string;
  version?: string;
  /** Relative to the catalogue's folder, and to the root of its repository. */
  path: string;
  operationCount?: number;
  confidence?: number;
  generatedAt?: string;
  /** The installation that this version is bound to. */
  url?: string;
  /** The paths at which its operations start. */
  opens?: string[];
  /** Of the files that an install takes from the server. */
  contentHash?: string;
  /** Of src/commands.ts as we generated it, to tell a hand edit. */
  commandsHash?: string;
  /** Identifies the source and options of an install, so that repeating it adds nothing. */
  installedFrom?: string;
  /** The owner agreed at the command line to run code that we did not generate. */
  codeAllowed?: boolean;
}

export interface AppEntry {
  displayName?: string;
  url?: string;
  /** Absent from an app that is not bound to an address, and so matches none. */
  urlPattern?: string;
  /** Without it, the highest version is used. */
  activeVersion?: string;
  mcps: ServerEntry[];
}

export interface CatalogueFile {
  version: string;
  repository?: string;
  applications: Record<string, AppEntry>;
}

const text = { type: 'string' };
const SERVER: Schema = {
  type: 'object',
  required: ['name', 'path'],
  properties: {
    name: text,
    version: text,
    path: { type: 'string', minLength: 1 },
    operationCount: { type: 'integer', minimum: 0 },
    confidence: { type: 'number', minimum: 0, maximum: 1 },
    generatedAt: text,
    url: text,
    opens: { type: 'array', items: text },
    contentHash: text,
    codeAllowed: { type: 'boolean' },
  },
};
const APP: Schema = {
  type: 'object',
  required: ['mcps'],
  properties: {
    displayName: text,
    url: text,
    urlPattern: text,
    activeVersion: text,
    mcps: { type: 'array', items: SERVER },
  },
};
const CATALOGUE: Schema = {
  type: 'object',
  required: ['version', 'applications'],
  properties: { version: text, repository: text, applications: { type: 'object', additionalProperties: APP } },
};

export const userCataloguePath = (): string => join(homeFolder(), CATALOGUE_FILE);

/** A missing file is an empty catalogue. `shownAs` names the file in errors. */
export async function readCatalogueFile(path: string, shownAs = path): Promise<CatalogueFile> {
  const size = (await stat(path).catch(() => undefined))?.size ?? 0;
  if (size > LARGEST_BYTES) throw refusal(`${shownAs} is larger than the limit of ${LARGEST_BYTES / 2 ** 20} MB.`);
  const data = await readJson(path);
  if (data === undefined) return { version: CATALOGUE_FORMAT, applications: {} };
  const version = (data as Partial<CatalogueFile> | null)?.version;
  if (typeof version === 'string' && !version.startsWith('2.'))
    throw refusal(
      `${shownAs} has format ${version}, and this release reads ${CATALOGUE_FORMAT}. It was left as it is.`,
    );
  return checked<CatalogueFile>(CATALOGUE, data, `catalogue ${shownAs}`);
}

export const appIn = ({ applications }: CatalogueFile, app: string): AppEntry | undefined =>
  Object.hasOwn(applications, app) ? applications[app] : undefined;

/** Changes the user's catalogue in place, while no other process does. If `change` throws, nothing is written. */
export function editCatalogue<T>(change: (catalogue: CatalogueFile) => T | Promise<T>): Promise<T> {
  const path = userCataloguePath();
  return withLock(path, { staleMs: 5000, patienceMs: 20_000 }, async (checkHeld) => {
    const catalogue = await readCatalogueFile(path);
    const result = await change(catalogue);
    checkHeld();
    await writeJson(path, catalogue);
    return result;
  });
}
