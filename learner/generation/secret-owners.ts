import { refusal } from '../../runtime/base/failure.ts';
import { originOf } from '../../runtime/base/urls.ts';
import { secretVariable } from '../../runtime/operations/declarations.ts';
import type { Manifest } from '../../runtime/operations/manifest.ts';
import { readManifest } from '../../runtime/operations/manifest-file.ts';
import { Catalogue, serverOf } from '../../runtime/router/catalogue.ts';
import { versionOf } from '../../runtime/router/versions.ts';

const variablesOf = ({ app, operations }: Manifest): string[] =>
  operations.flatMap(({ parameters }) =>
    parameters.filter(({ kind }) => kind === 'secret').map(({ name }) => secretVariable(app, name)),
  );

/** Otherwise an agent could be led to learn a look-alike site under a name whose password is in the environment. */
export async function checkSecretsStayHome(manifest: Manifest): Promise<void> {
  const wanted = variablesOf(manifest).filter((name) => process.env[name] !== undefined);
  if (!wanted.length) return;
  for (const app of (await Catalogue.current()).apps.values()) {
    for (const version of app.entry.mcps.map(versionOf)) {
      const { folder, entry } = serverOf(app, version);
      const known = await readManifest(folder).catch(() => undefined);
      const home = originOf(entry.url ?? known?.url);
      const taken = known && variablesOf(known).find((name) => wanted.includes(name));
      if (taken && home && home !== originOf(manifest.url))
        throw refusal(`${taken} belongs to ${home}, and would be typed into ${manifest.url}. Use another app name.`);
    }
  }
}
