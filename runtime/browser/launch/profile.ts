// Readies a profile that no browser is using.
import { X509Certificate } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, refusal } from '../../base/failure.ts';
import { readJson, writeJson } from '../../base/stored.ts';
import { ACTIVE_PORT_FILE } from './attach.ts';

const LAST_SESSION = 1;

/** The private certificate authorities to trust besides the system's, as base64 DER. */
export async function extraAuthorities(): Promise<string[]> {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  if (!path) return [];
  try {
    const bytes = await readFile(path);
    const blocks = bytes.toString().match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [bytes];
    return blocks.map((block) => new X509Certificate(block).raw.toString('base64'));
  } catch (error) {
    throw refusal(`NODE_EXTRA_CA_CERTS names ${path}, which is not a file of certificates: ${messageOf(error)}`);
  }
}

async function setPreferences(profile: string): Promise<void> {
  const path = join(profile, 'Default', 'Preferences');
  const preferences = ((await readJson(path).catch(() => undefined)) ?? {}) as Record<string, object>;
  // The preference behind Chrome's CACertificates policy: names and dates are still checked.
  preferences.certificates = { ...preferences.certificates, ca_certificates: await extraAuthorities() };
  // Otherwise closing the last window deletes session cookies. macOS keeps them, and Windows resets this preference.
  if (process.platform === 'linux') preferences.session = { ...preferences.session, restore_on_startup: LAST_SESSION };
  await writeJson(path, preferences);
}

/** Chrome keeps session cookies only when it restores the last session, whose tabs must not load again. */
async function forgetOpenTabs(profile: string): Promise<void> {
  const list = (folder: string, prefix: string): Promise<string[]> =>
    readdir(folder).then(
      (names) => names.filter((name) => name.startsWith(prefix)).map((name) => join(folder, name)),
      () => [],
    );
  for (const folder of await list(join(profile, 'Default'), 'Sessions')) {
    for (const file of await list(folder, 'Session_')) await rm(file);
  }
}

export async function prepareProfile(profile: string): Promise<void> {
  await Promise.all([
    setPreferences(profile),
    forgetOpenTabs(profile),
    rm(join(profile, ACTIVE_PORT_FILE), { force: true }),
  ]);
}
