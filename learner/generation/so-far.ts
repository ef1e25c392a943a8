import { readManifest } from '../../runtime/operations/manifest-file.ts';
import { activeServer } from '../install/publish.ts';
import { type StoredTrace, waitingTraces } from '../record/store.ts';
import { gather, installed, joined, type Taught } from './taught.ts';

/** The operation that extending the server would now give under the name of a recording that has just been stored. */
export async function mergedSoFar(latest: StoredTrace): Promise<Taught> {
  const { app, name } = latest.trace;
  const others = (await waitingTraces(app, name)).recordings.filter(({ path }) => path !== latest.path);
  const taught = gather([...others, latest], name).byName.get(name) as Taught;
  // A damaged server is named when the next is generated, and must not cost a recording.
  const manifest = await activeServer(app)
    .then((server) => server && readManifest(server.folder))
    .catch(() => undefined);
  const inUse = manifest?.operations.find((operation) => operation.name === name);
  return joined(inUse && installed(inUse), taught, true);
}
