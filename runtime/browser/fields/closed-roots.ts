import type { Protocol } from 'devtools-protocol';
import type { Driver } from '../driver.ts';
import type { Frame } from '../frames.ts';

const searches = new WeakMap<Frame, Promise<void>>();

function closedRootsIn(node: Protocol.DOM.Node): Protocol.DOM.Node[] {
  const roots = (node.shadowRoots ?? []).filter(({ shadowRootType }) => shadowRootType !== 'user-agent');
  return [
    ...roots.filter(({ shadowRootType }) => shadowRootType === 'closed'),
    ...[...roots, ...(node.children ?? [])].flatMap(closedRootsIn),
  ];
}

async function search(frame: Frame): Promise<void> {
  const mayHide = await frame.call('mayHideRoots');
  if (mayHide === undefined) searches.delete(frame);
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
  await reveal().catch(() => {});
}

/** Shows our code the closed shadow roots that it did not see being made. It looks once, if the document has signs of any. */
export function revealClosedRoots(driver: Driver, frame: Frame): Promise<void> {
  return driver.step(() => {
    const searching = searches.get(frame) ?? search(frame);
    searches.set(frame, searching);
    searching.catch(() => searches.delete(frame));
    return searching;
  });
}
