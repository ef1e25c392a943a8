// The commands that change what is installed. Each loads only what it needs: the compiler is slow to import.
import type { InstallOptions } from '../learner/install/install.ts';
import { refusal } from '../runtime/base/failure.ts';
import { splitVersion, useVersion } from '../runtime/router/versions.ts';
import { type OutputOptions, report } from './report.ts';

type InstallFlags = OutputOptions & Omit<InstallOptions, 'consent'> & { allowCode?: boolean };

async function askConsent(what: string): Promise<boolean> {
  const { confirm } = await import('@clack/prompts');
  const message = `${what}, which would run with all your rights. Do you trust it?`;
  return (await confirm({ message, initialValue: false })) === true;
}

export function install(source: string, options: InstallFlags): Promise<void> {
  const canAsk = process.stdin.isTTY && process.stdout.isTTY && !options.json;
  const consent = async (what: string): Promise<boolean> => options.allowCode ?? (canAsk ? askConsent(what) : false);
  return report(
    options,
    async () => (await import('../learner/install/install.ts')).install(source, { ...options, consent }),
    ({ app, version, url, path, withheldOrigins, ignoredEdits }) => [
      `Installed ${app} ${version}${url ? ` for ${url}` : ''} in ${path}`,
      withheldOrigins &&
        `It also asks to give input on ${withheldOrigins.join(', ')}. To let it, install it again with --allow-origin.`,
      ignoredEdits && `Generated again from the manifest, without the edits they came with: ${ignoredEdits.join(', ')}`,
    ],
  );
}

export const remove = (name: string, options: OutputOptions): Promise<void> =>
  report(
    options,
    async () => (await import('../learner/install/remove.ts')).remove(name),
    ({ app, removed, active }) => [`Removed ${app} ${removed.join(', ')}`, active && `In use: ${active}`],
  );

export const pack = (name: string, options: OutputOptions): Promise<void> =>
  report(
    options,
    async () => (await import('../learner/install/pack.ts')).pack(name, process.cwd()),
    ({ path }) => [path],
  );

export const use = (name: string, options: OutputOptions): Promise<void> =>
  report(
    options,
    async () => {
      const [app, version] = splitVersion(name);
      if (!version) throw refusal(`Name a version, as in ${app}@1.0.0. "webmcp show ${app}" lists them.`);
      return useVersion(app, version);
    },
    ({ app, version, was }) => [`${app} now uses ${version} (was ${was})`],
  );

export const build = (name: string, options: OutputOptions): Promise<void> =>
  report(
    options,
    async () => (await import('../learner/install/rebuild.ts')).rebuild(name),
    ({ app, version, path, editedByHand }) => [
      `Built ${app} ${version} in ${path}`,
      ...editedByHand.map(
        (file) =>
          `${file} differs from the manifest. It runs here, but only src/overrides.ts is carried to new versions and installs.`,
      ),
    ],
  );
