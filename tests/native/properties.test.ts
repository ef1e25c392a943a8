import fc from 'fast-check';
import { expect, test } from 'vitest';
import { box, type Element, text } from '../../runtime/native/index.ts';
import { graphemes, measurer, wrap } from '../../runtime/native/layout/text.ts';
import { encodeEdits } from '../../runtime/native/server/edits.ts';
import { parseEnvelope, parseMessage, Rejection } from '../../runtime/native/server/messages.ts';
import { encodePlain } from '../../runtime/native/server/plain.ts';
import { Stage } from '../../runtime/native/server/stage.ts';
import { MalformedFrame, Mirror } from '../../runtime/native/wire/mirror.ts';
import { type Placed, placeChild, placeRoot, type SceneNode } from '../../runtime/native/wire/scene.ts';
import { nameOf, valueOf } from '../../runtime/native/wire/semantics.ts';

const seeded = (numRuns: number) => ({ seed: 20_260_101, numRuns });
const some = <T extends object>(model: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.record(model, { requiredKeys: [] });
const mostly = <T>(usual: fc.Arbitrary<T>) => fc.oneof({ arbitrary: usual, weight: 25 }, fc.jsonValue({ maxDepth: 2 }));

const props = some({
  key: fc.constantFrom('a', 'b', 'c', 'd'),
  flexDirection: fc.constantFrom('row', 'column'),
  width: fc.constantFrom(40, 120),
  height: fc.constantFrom(30, 90),
  padding: fc.constantFrom(2, 10),
  flexGrow: fc.constant(1),
  overflow: fc.constant('scroll'),
  scrollY: fc.constant(7),
  onClick: fc.constant(() => {}),
});
const { element } = fc.letrec<{ element: Element }>((tie) => ({
  element: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('a', 'several short words in a row').map((words) => text({ text: words })),
    fc.tuple(props, fc.array(tie('element'), { maxLength: 4 })).map(([given, children]) => box(given, children)),
  ),
}));

const stageOf = (view: () => Element) => new Stage(view, { width: 300, height: 200 }, () => {});
const everyPlaced = (placed: Placed): Placed[] => [
  placed,
  ...placed.node.children.flatMap((_, index) => everyPlaced(placeChild(placed, index))),
];
const looks = (root: SceneNode) =>
  everyPlaced(placeRoot(root)).map(({ node, bounds }) =>
    JSON.stringify([node.kind, node.key, node.props, node.handlers, node.lineCount, !!node.spills, bounds]),
  );

test('after any series of views, a patched client holds what a fresh layout gives', () => {
  // Rows are drawn from one pool, so that they recur, move and repeat.
  const views = fc
    .array(element, { minLength: 1, maxLength: 6 })
    .chain((pool) =>
      fc.array(fc.tuple(props, fc.array(fc.constantFrom(...pool), { maxLength: 5 })), { minLength: 2, maxLength: 5 }),
    );
  fc.assert(
    fc.property(views, (series) => {
      let current = box();
      const stage = stageOf(() => current);
      const mirror = new Mirror();
      let seen: SceneNode | undefined;
      for (const [given, children] of series) {
        current = box(given, children);
        stage.render();
        mirror.apply(JSON.parse(`{${encodeEdits(seen, stage.scene) ?? ''}}`));
        seen = stage.scene;
        const fresh = stageOf(() => current);
        expect(looks(mirror.root as SceneNode)).toEqual(looks(fresh.scene));
        fresh.free();
      }
      stage.free();
    }),
    seeded(200),
  );
});

test('in plain frames, every control is at its true place by both readings of the coordinates', () => {
  const controls = (root: SceneNode) => everyPlaced(placeRoot(root)).filter(({ node }) => node.handlers);
  fc.assert(
    fc.property(element, (child) => {
      const stage = stageOf(() => box({ padding: 9 }, [child]));
      const mirror = new Mirror();
      mirror.apply(JSON.parse(`{${encodePlain(undefined, stage.scene)}}`));
      const sent = controls(mirror.root as SceneNode);
      expect(sent.map(({ bounds }) => bounds)).toEqual(controls(stage.scene).map(({ bounds }) => bounds));
      for (const { node, bounds } of sent) expect(node).toMatchObject(bounds);
      stage.free();
    }),
    seeded(200),
  );
});

test('any message is either rejected with a reason, or safe to run', () => {
  const number = mostly(fc.oneof(fc.integer({ min: -10, max: 300 }), fc.double()));
  const message = fc.record({
    type: mostly(fc.constantFrom('event', 'key', 'composition', 'resize', 'wheel', '__proto__')),
    eventType: mostly(fc.constantFrom('onClick', 'onWheel', 'onKeyDown', 'onCompositionEnd', 'toString')),
    key: mostly(fc.constantFrom('Tab', 'Enter', 'a')),
    target: fc.option(mostly(some({ id: number, name: fc.string() })), { nil: undefined, freq: 2 }),
    x: number,
    y: number,
    deltaY: number,
    width: number,
    height: number,
  });
  let ran = 0;
  fc.assert(
    fc.property(
      element,
      fc.array(
        fc.oneof(
          fc.string(),
          mostly(message).map((value) => JSON.stringify(value)),
        ),
      ),
      (root, texts) => {
        const stage = stageOf(() => root);
        for (const sent of texts) {
          try {
            stage.dispatch(parseMessage(parseEnvelope(sent).fields));
            ran++;
          } catch (error) {
            if (!(error instanceof Rejection)) throw error;
          }
          stage.settle();
          expect(new Mirror().apply(JSON.parse(`{${encodeEdits(undefined, stage.scene)}}`))).toBe(true);
        }
        stage.free();
      },
    ),
    seeded(300),
  );
  expect(ran).toBeGreaterThan(100);
});

test('any frame or patch is either named as malformed, or safe to read', () => {
  const side = mostly(fc.nat(50));
  const values = mostly(
    some({ text: fc.jsonValue(), role: fc.jsonValue(), tag: fc.jsonValue(), scrollY: fc.jsonValue() }),
  );
  const { node } = fc.letrec((tie) => ({
    node: fc.record({
      kind: mostly(fc.constantFrom('box', 'text')),
      props: values,
      semantic: values,
      handlers: values,
      x: side,
      y: side,
      width: side,
      height: side,
      children: fc.oneof({ maxDepth: 2 }, fc.constant([]), mostly(fc.array(tie('node'), { maxLength: 2 }))),
    }),
  }));
  const splice = mostly(fc.record({ start: side, remove: side, insert: mostly(fc.array(node, { maxLength: 2 })) }));
  const path = mostly(fc.array(fc.constantFrom<unknown>(0, 1, -1, 'length', '__proto__'), { maxLength: 2 }));
  const patch = fc.record({ path, x: side, node, splice }, { requiredKeys: ['path'] });
  let read = 0;
  fc.assert(
    fc.property(node, mostly(fc.array(mostly(patch), { maxLength: 3 })), (root, patches) => {
      const mirror = new Mirror();
      try {
        mirror.apply(JSON.parse(JSON.stringify({ type: 'frame', tree: root, layout: root })));
        mirror.apply(JSON.parse(JSON.stringify({ type: 'patch', patches })));
      } catch (error) {
        return error instanceof MalformedFrame;
      }
      read++;
      return everyPlaced(placeRoot(mirror.root as SceneNode)).every(
        ({ node: at, bounds }) => Number.isFinite(bounds.y) && typeof (valueOf(at) ?? nameOf(at)) === 'string',
      );
    }),
    seeded(400),
  );
  expect(read).toBeGreaterThan(50);
});

test('wrapping keeps every character, and every line within its width', () => {
  const unit = fc.constantFrom('a', 'W', ' ', ' ', '日', 'e\u0301', '👩‍👩‍👧', '🇯🇵', '\n');
  const font = '12px sans-serif';
  fc.assert(
    fc.property(
      fc.string({ unit, maxLength: 400, size: 'max' }),
      fc.integer({ min: 16, max: 200 }),
      (content, width) => {
        expect(graphemes(content)).toEqual(Array.from(new Intl.Segmenter().segment(content), ({ segment }) => segment));
        const lines = wrap(content, font, width);
        expect(lines.join('').replace(/\s/g, '')).toBe(content.replace(/\s/g, ''));
        expect(Math.max(...lines.map(measurer(font)))).toBeLessThanOrEqual(width + 0.02);
      },
    ),
    seeded(60),
  );
});
