import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { refusal } from '../../runtime/base/failure.ts';
import { readManifest } from '../../runtime/operations/manifest-file.ts';
import { Catalogue, holdsServer, isOriginalServer } from '../../runtime/router/catalogue.ts';
import { appIn, editCatalogue } from '../../runtime/router/catalogue-file.ts';
import { activate, activeEntry, versionOf } from '../../runtime/router/versions.ts';
import { buildServer, ownCode, sourceFiles } from '../emit/emit.ts';
import { COMMANDS_FILE, commandsHash, contentHash } from './content-hash.ts';
import { releaseOf } from './publish.ts';

/** `webmcp build`: brings dist/ and the catalogue up to date with an edit to the manifest or the source. */
export async function rebuild(
  name: string,
): Promise<{ app: string; version: string; path: string; editedByHand: string[] }> {
  const { app, entry, folder } = (await Catalogue.current()).server(name);
  if (app.shipped || !holdsServer(folder)) throw refusal(`${name} is not installed. Run: webmcp install ${name}`);
  if (isOriginalServer(folder)) throw refusal(`${name} was made by the original AutoWebMCP, and needs no build.`);
  const manifest = await readManifest(folder);
  const record = (facts: object): Promise<void> =>
    editCatalogue((catalogue) => {
      const listed = appIn(catalogue, app.name);
      const server = listed?.mcps.find(({ path }) => path === entry.path);
      if (!listed || !server) return;
      Object.assign(server, facts);
      if (activeEntry(listed) === server) activate(listed, server);
    });
  // Code that is still as we wrote it follows the manifest. Code that was edited is never overwritten.
  if (entry.commandsHash === (await commandsHash(folder))) {
    await writeFileAtomic(join(folder, COMMANDS_FILE), (await sourceFiles(manifest))[COMMANDS_FILE] as string);
    await record({ commandsHash: await commandsHash(folder) });
  }
  await buildServer(folder);
  const version = versionOf(entry);
  await record({ ...releaseOf(manifest).server, version, contentHash: await contentHash(folder) });
  const editedByHand = (await ownCode(folder)).edited.filter((file) => file.endsWith('.ts'));
  return { app: app.name, version, path: folder, editedByHand };
}
