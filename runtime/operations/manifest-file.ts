import { join } from 'node:path';
import { readVersioned } from '../base/versioned.ts';
import { MANIFEST_FILE, MANIFEST_FORMAT, type Manifest } from './manifest.ts';
import { manifestSchema } from './manifest-schema.ts';

const FORMAT = { noun: 'manifest', version: MANIFEST_FORMAT, schema: manifestSchema, mostBytes: 20_000_000 };

export const readManifest = (folder: string): Promise<Manifest> => readVersioned(join(folder, MANIFEST_FILE), FORMAT);
