import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { create } from 'tar';
import writeFileAtomic from 'write-file-atomic';
import { refusal } from '../../runtime/base/failure.ts';
import { writeJson } from '../../runtime/base/stored.ts';
import { Catalogue, holdsServer } from '../../runtime/router/catalogue.ts';
import { CATALOGUE_FILE, CATALOGUE_FORMAT } from '../../runtime/router/catalogue-file.ts';
import { versionOf } from '../../runtime/router/versions.ts';
import { contentHash, filesIn, sha256 } from './content-hash.ts';
import { checkAppName } from './publish.ts';
import { withStaging } from './staging.ts';

/** Writes the server's folder, with a catalogue of its own that holds its hash, as a .tgz in `destination`. */
export async function pack(
  name: string,
  destination: string,
): Promise<{ app: string; version: string; path: string; sha256: string }> {
  const { app, entry, folder } = (await Catalogue.current()).server(name);
  if (!holdsServer(folder)) throw refusal(`${name} is not on this machine. Run: webmcp install ${name}`);
  const version = versionOf(entry);
  const top = checkAppName(app.name);
  return withStaging(async (staging) => {
    const copy = join(staging, top);
    for (const file of await filesIn(folder)) await cp(join(folder, file), join(copy, file));
    const { displayName, url, urlPattern } = app.entry;
    const { operationCount, confidence, generatedAt } = entry;
    const server = { name: entry.name, version, path: '.', operationCount, confidence, generatedAt };
    const mcps = [{ ...server, contentHash: await contentHash(copy) }];
    await writeJson(join(copy, CATALOGUE_FILE), {
      version: CATALOGUE_FORMAT,
      applications: { [top]: { displayName, url, urlPattern, mcps } },
    });
    const archive = await create({ cwd: staging, gzip: true, portable: true, noMtime: true }, [top]).concat();
    const path = join(destination, `${top}-${version.replace(/[^\w.-]/g, '_')}.tgz`);
    await writeFileAtomic(path, archive);
    return { app: top, version, path, sha256: sha256(archive) };
  });
}
