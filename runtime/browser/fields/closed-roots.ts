import type { Protocol } from 'devtools-protocol';
import type { Driver } from '../driver.ts';
import type { Frame } from '../frames.ts';

const searched = new WeakSet<Frame>();

function closedRootsIn(node: Protocol.DOM.Node): Protocol.DOM.Node[] {
  const roots = (node.shadowRoots ?? []).filter(({ shadowRootType }) => shadowRootType !== 'user-agent');
  return [
    ...roots.filter(({ shadowRootType }) => shadowRootType === 'closed'),
    ...[...roots, ...(node.children ?? [])].flatMap(closedRootsIn),
  ];
}

/** Shows our code the closed shadow roots that it did not see being made. It looks once, if the document has signs of any. */
export async function revealClosedRoots(driver: Driver, frame: Frame): Promise<void> {
  if (searched.has(frame)) return;
  const mayHide = await driver.call(frame, 'mayHideRoots');
  if (mayHide !== undefined) searched.add(frame);
  if (!mayHide) return;
  const { session, context } = frame;
  async function reveal(): Promise<void> {
    const { result } = await session.send('Runtime.evaluate', {
      expression: 'document',
      uniqueContextId: context.uniqueId,
    });
    const { node } = await session.send('DOM.describeNode', { objectId: result.objectId, depth: -1, pierce: true });
    const takings = closedRootsIn(node).map(async ({ backendNodeId }) => {
      const { object } = await session.send('DOM.resolveNode', { backendNodeId, executionContextId: context.id });
      await session.send('Runtime.callFunctionOn', {
        objectId: object.objectId,
        functionDeclaration: 'function () { webmcp.takeRoot(this); }',
      });
    });
    await Promise.all(takings);
  }
  // The document may go meanwhile, or nest deeper than CDP can describe.
  await driver.step(() => reveal().catch(() => {}));
}
