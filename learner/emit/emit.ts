// Writes a server's folder from its manifest. The same manifest always gives the same files.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import Handlebars from 'handlebars';
import { packageFolder } from '../../runtime/base/package-folder.ts';
import { checked } from '../../runtime/base/schema.ts';
import { secretVariable } from '../../runtime/operations/declarations.ts';
import { MANIFEST_FILE, type Manifest } from '../../runtime/operations/manifest.ts';
import { readManifest } from '../../runtime/operations/manifest-file.ts';
import { manifestSchema } from '../../runtime/operations/manifest-schema.ts';
import { openParameters } from '../infer/revise.ts';
import { textHash } from '../install/content-hash.ts';
import { buildServer } from './build.ts';
import { commandsSource } from './commands.ts';
import { markdownText } from './printers.ts';

export { buildServer };

export const OVERRIDES = 'src/overrides.ts';
/** The hash of each file as we wrote it, which tells a hand edit from a change in our templates. */
export const HASHES_FILE = '.generated.json';
/** Each file's template. npm drops a file named .gitignore from a package. */
const SCAFFOLD = {
  'package.json': 'package.json',
  'README.md': 'README.md',
  'tsconfig.json': 'tsconfig.json',
  '.gitignore': 'gitignore',
  'src/index.ts': 'src/index.ts',
  [OVERRIDES]: OVERRIDES,
};

const helpers = { json: (value: unknown): string => JSON.stringify(value), markdown: markdownText, secretVariable };

/** Every file of a server other than its manifest and dist/. */
export async function sourceFiles(manifest: Manifest): Promise<Record<string, string>> {
  const secrets = manifest.operations.flatMap(({ parameters }) =>
    parameters.filter(({ kind }) => kind === 'secret').map(({ name }) => name),
  );
  const operations = manifest.operations.map((operation) => ({ ...operation, parameters: openParameters(operation) }));
  const context = {
    ...manifest,
    operations,
    packageName: `${manifest.app.toLowerCase()}-mcp`,
    secrets: [...new Set(secrets)],
  };
  const files: Record<string, string> = { 'src/commands.ts': commandsSource(manifest) };
  for (const [path, template] of Object.entries(SCAFFOLD)) {
    const source = await readFile(join(packageFolder(), `templates/server/${template}.hbs`), 'utf8');
    files[path] = Handlebars.compile(source, { noEscape: true })(context, { helpers });
  }
  return files;
}

/** Short lists of plain values stay on one line, which keeps fingerprints from drowning the steps. */
const manifestText = (manifest: Manifest): string =>
  `${JSON.stringify(manifest, null, 2).replace(/\[\n(?: +(?:"(?:[^"\\\n]|\\.)*"|[\d.]+),?\n)+ *\]/g, (list) => list.replace(/,\n +/g, ', ').replace(/\n */g, ''))}\n`;

/** Writes a whole server into a new folder. `overrides` is the owner's src/overrides.ts. */
export async function emitServer(manifest: Manifest, folder: string, overrides?: string): Promise<void> {
  await checked(manifestSchema, manifest, 'manifest');
  const generated = { ...(await sourceFiles(manifest)), [MANIFEST_FILE]: manifestText(manifest) };
  const hashes = Object.fromEntries(Object.entries(generated).map(([path, text]) => [path, textHash(text)]));
  const files = {
    ...generated,
    [HASHES_FILE]: `${JSON.stringify(hashes, null, 2)}\n`,
    ...(overrides !== undefined && { [OVERRIDES]: overrides }),
  };
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  await buildServer(folder);
}

/** What the owner wrote in a server: its overrides, and the generated source files that differ from what we would write. */
export async function ownCode(folder: string): Promise<{ overrides?: string; edited: string[] }> {
  const generated = await sourceFiles(await readManifest(folder));
  const changed = new Map<string, string>();
  for (const [path, text] of Object.entries(generated)) {
    const actual = await readFile(join(folder, path), 'utf8').catch(() => text);
    if (actual.replaceAll('\r\n', '\n') !== text.replaceAll('\r\n', '\n')) changed.set(path, actual);
  }
  return { overrides: changed.get(OVERRIDES), edited: [...changed.keys()].filter((path) => path !== OVERRIDES) };
}
