// What the owner of a server has written in its folder.
import { cp, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, refusal } from '../../runtime/base/failure.ts';
import { readJson } from '../../runtime/base/stored.ts';
import { Workspace } from '../../runtime/browser/workspace.ts';
import { loadServer } from '../../runtime/operations/load.ts';
import { MANIFEST_FILE, type Manifest } from '../../runtime/operations/manifest.ts';
import { Catalogue } from '../../runtime/router/catalogue.ts';
import { emitServer, HASHES_FILE, OVERRIDES, sourceFiles } from '../emit/emit.ts';
import { COMMANDS_FILE, textHash } from '../install/content-hash.ts';

const NOT_CARRIED = /^(dist|\.dist-.*|node_modules|\.git|\.DS_Store)$/;

export interface OwnFiles {
  folder: string;
  overrides?: string;
  /** Files that we did not write. */
  added: string[];
  /** Files of ours that have been changed, other than the overrides. */
  edited: string[];
}

export async function filesUnder(folder: string, prefix = ''): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(join(folder, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name;
    if (!NOT_CARRIED.test(path)) files.push(...(entry.isDirectory() ? await filesUnder(folder, `${path}/`) : [path]));
  }
  return files.sort();
}

export async function ownFiles(app: string, folder: string, manifest: Manifest): Promise<OwnFiles> {
  const written = ((await readJson(join(folder, HASHES_FILE))) ?? {}) as Record<string, string>;
  const generated = await sourceFiles(manifest);
  // `webmcp build` writes commands.ts again, and notes its hash in the catalogue.
  const { commandsHash } = (await Catalogue.current()).server(app).entry;
  const own: OwnFiles = { folder, added: [], edited: [] };
  for (const path of await filesUnder(folder)) {
    if (!Object.hasOwn(generated, path) && path !== MANIFEST_FILE) {
      if (path !== HASHES_FILE) own.added.push(path);
      continue;
    }
    const text = await readFile(join(folder, path), 'utf8');
    const ours = [written[path], textHash(generated[path] ?? ''), path === COMMANDS_FILE && commandsHash];
    if (ours.includes(textHash(text))) continue;
    if (path === OVERRIDES) own.overrides = text;
    else own.edited.push(path);
  }
  return own;
}

/** Writes a server with the owner's files in it, and refuses if their overrides no longer fit its operations. */
export async function emitWithOwnFiles(manifest: Manifest, folder: string, own?: OwnFiles): Promise<void> {
  if (!own || (own.overrides === undefined && !own.added.length)) return emitServer(manifest, folder);
  for (const path of own.added) await cp(join(own.folder, path), join(folder, path), { recursive: true });
  try {
    await emitServer(manifest, folder, own.overrides);
    await loadServer(folder, new Workspace());
  } catch (error) {
    throw refusal(
      `Your own code in ${own.folder} does not fit the new version, so nothing was changed. ${messageOf(error)}`,
    );
  }
}
