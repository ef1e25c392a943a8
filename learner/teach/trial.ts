import { Deadline } from '../../runtime/base/deadline.ts';
import { callTimeoutMs } from '../../runtime/base/settings.ts';
import type { Workspace } from '../../runtime/browser/workspace.ts';
import { plainCall, type Result, runTool, type Tool } from '../../runtime/mcp/tool.ts';
import { loadServer } from '../../runtime/operations/load.ts';
import { MANIFEST_FORMAT, type Manifest } from '../../runtime/operations/manifest.ts';
import { emitServer } from '../emit/emit.ts';
import type { Lesson } from '../infer/infer.ts';
import { withStaging } from '../install/staging.ts';

/** Really runs an operation, from a server that is generated for this one call. */
export function tryOut(app: string, lesson: Lesson, input: object, workspace: Workspace): Promise<Result> {
  const [url, ...origins] = lesson.origins;
  const manifest: Manifest = {
    formatVersion: MANIFEST_FORMAT,
    app,
    displayName: app,
    version: '0.0.0',
    url,
    origins,
    operations: [lesson.operation],
  };
  return withStaging(async (folder) => {
    await emitServer(manifest, folder);
    const { tools } = await loadServer(folder, workspace);
    const tool = tools.find(({ name }) => name === lesson.operation.name) as Tool;
    return Deadline.run(callTimeoutMs(), (deadline) => runTool(tool, input, plainCall(deadline)));
  });
}
