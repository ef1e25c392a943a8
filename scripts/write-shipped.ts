// `npm run shipped`: brings MCPs/ and catalogue.json up to date with the manifests, the templates and the generator.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { packageFolder } from '../runtime/base/package-folder.ts';
import { shippedFiles } from './shipped.ts';

const scratch = await mkdtemp(join(tmpdir(), 'webmcp-shipped-'));
const files = await shippedFiles(scratch).finally(() => rm(scratch, { recursive: true }));
for (const [path, text] of files) {
  await mkdir(dirname(join(packageFolder(), path)), { recursive: true });
  await writeFile(join(packageFolder(), path), text);
}
