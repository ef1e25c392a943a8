import { noteLinkWrites } from '../control/link-writes.ts';
import { readManifest } from '../operations/manifest-file.ts';
import { Catalogue } from './catalogue.ts';

/** Makes the installed servers' writes by GET known, so that the generic tools are kept from them too. */
export async function noteInstalledLinkWrites(): Promise<void> {
  const catalogue = await Catalogue.current();
  for (const { name, shipped } of catalogue.apps.values()) {
    if (shipped) continue;
    const { entry, folder } = catalogue.server(name);
    const manifest = await readManifest(folder).catch(() => undefined);
    if (manifest) noteLinkWrites(manifest, entry.url ?? manifest.url);
  }
}
