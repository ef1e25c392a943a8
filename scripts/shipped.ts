// The servers that we ship are generated from their manifests, and so is their catalogue.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { emitServer } from '../learner/emit/emit.ts';
import { filesUnder } from '../learner/generation/own-files.ts';
import { contentHash } from '../learner/install/content-hash.ts';
import { releaseOf } from '../learner/install/publish.ts';
import { packageFolder } from '../runtime/base/package-folder.ts';
import { readManifest } from '../runtime/operations/manifest-file.ts';
import { CATALOGUE_FILE, CATALOGUE_FORMAT, type CatalogueFile } from '../runtime/router/catalogue-file.ts';

/** What catalogue.json and each file under MCPs/ should hold. The servers are built in `scratch`. */
export async function shippedFiles(scratch: string): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const catalogue: CatalogueFile = { version: CATALOGUE_FORMAT, applications: {} };
  for (const app of (await readdir(join(packageFolder(), 'MCPs'))).sort()) {
    const [path, built] = [`MCPs/${app}/server`, join(scratch, app)];
    const manifest = await readManifest(join(packageFolder(), path));
    await emitServer(manifest, built);
    for (const file of await filesUnder(built)) files.set(`${path}/${file}`, await readFile(join(built, file), 'utf8'));
    const { about, server } = releaseOf(manifest);
    const entry = { name: `${app}-mcp`, path, ...server, contentHash: await contentHash(built) };
    catalogue.applications[app] = { ...about, mcps: [entry] };
  }
  return files.set(CATALOGUE_FILE, `${JSON.stringify(catalogue, null, 2)}\n`);
}
