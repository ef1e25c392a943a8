// The licence notices of the libraries that a bundle contains.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (!files.length && !license) throw new Error(`${name} is bundled, and has no licence.`);
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const stated = `Its package has no licence file. Author: ${author?.name ?? author ?? 'not stated'}.`;
  return `${name} ${version} (${license})\n\n${texts.join('\n\n') || stated}`;
}

/** `inputs` are paths as esbuild's metafile has them. Our own licence comes first, since a server folder has no other. */
export function noticesFor(inputs) {
  const folders = new Set(inputs.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const notices = ['.', ...[...folders].sort((one, other) => one.localeCompare(other, 'en'))].map(noticeOf);
  return `${['The files in this folder contain the following software.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
