// Makes a new version of an app's server from its recordings.
import semverInc from 'semver/functions/inc.js';
import semverSort from 'semver/functions/sort.js';
import { refusal } from '../runtime/base/failure.ts';
import { quote, quoteAll } from '../runtime/base/text.ts';
import { MANIFEST_FORMAT, type Manifest, type Operation } from '../runtime/operations/manifest.ts';
import { readManifest } from '../runtime/operations/manifest-file.ts';
import { emitServer, ownCode } from './emit/emit.ts';
import { infer } from './infer/infer.ts';
import { activeServer, publishServer } from './install/publish.ts';
import { operationName } from './names.ts';
import { markGenerated, tracesOf } from './record/store.ts';

export type Mode = 'extend' | 'scratch' | 'repair' | 'separate';

export interface Edit {
  name: string;
  rename?: string;
  description?: string;
  drop?: boolean;
}

export interface Generated extends Record<string, unknown> {
  app: string;
  path: string;
  version: string;
  operationCount: number;
}

const BUMP = { extend: 'minor', scratch: 'major', repair: 'patch' } as const;

function edited(operations: Operation[], edits: Edit[]): Operation[] {
  const names = operations.map(({ name }) => name);
  const unknown = edits.find(({ name }) => !names.includes(name));
  if (unknown) throw refusal(`There is no operation ${quote(unknown.name)}. There are: ${quoteAll(names, 60)}.`);
  return operations.flatMap((operation) => {
    const {
      rename,
      description = operation.description,
      drop,
    } = edits.find(({ name }) => name === operation.name) ?? {};
    return drop ? [] : { ...operation, name: rename ? operationName(rename) : operation.name, description };
  });
}

async function freeName(app: string): Promise<string> {
  for (let copy = 2; ; copy++) if (!(await activeServer(`${app}-${copy}`))) return `${app}-${copy}`;
}

export async function generate(app: string, mode: Mode = 'extend', edits: Edit[] = []): Promise<Generated> {
  const [recordings, existing] = await Promise.all([tracesOf(app), activeServer(app)]);
  const current = mode === 'separate' ? undefined : existing;
  if (!recordings.length && !(current && edits.length))
    throw refusal(`Nothing new has been learned for ${app}. Demonstrate a task with learn_start and learn_stop first.`);
  const previous = current && (await readManifest(current.folder));
  const own = current && (await ownCode(current.folder));
  if (own?.edited.length && mode !== 'scratch') {
    throw refusal(
      `${own.edited.join(', ')} in ${current?.folder} was edited by hand, and a new version would not have the edit. Move it to src/overrides.ts, or use the mode "scratch".`,
    );
  }
  const lessons = recordings.map(({ trace }) => infer(trace));
  const kept = mode === 'scratch' ? [] : (previous?.operations ?? []);
  const operations = new Map(
    [...kept, ...lessons.map(({ operation }) => operation)].map((operation) => [operation.name, operation]),
  );
  const url = (mode === 'scratch' ? undefined : previous?.url) ?? lessons[0]?.origins[0];
  const origins = [
    ...(mode === 'scratch' ? [] : (previous?.origins ?? [])),
    ...lessons.flatMap((lesson) => lesson.origins.slice(1)),
  ];
  const name = existing && !current ? await freeName(app) : app;
  const manifest: Manifest = {
    formatVersion: MANIFEST_FORMAT,
    app: name,
    displayName: previous?.displayName ?? name,
    version:
      current && mode !== 'separate'
        ? (semverInc(semverSort(current.versions).at(-1) ?? '1.0.0', BUMP[mode]) as string)
        : '1.0.0',
    url,
    origins: [...new Set(origins)],
    operations: edited([...operations.values()], edits),
  };
  const path = await publishServer(manifest, (folder) => emitServer(manifest, folder, own?.overrides));
  await markGenerated(recordings);
  return { app: name, path, version: manifest.version, operationCount: manifest.operations.length };
}
