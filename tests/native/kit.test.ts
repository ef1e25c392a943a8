import { describe, expect, test } from 'vitest';
import {
  box,
  button,
  checkbox,
  dialog,
  type Element,
  input,
  list,
  signal,
  text,
  textField,
} from '../../runtime/native/index.ts';
import { LIMITS } from '../../runtime/native/wire/protocol.ts';
import { column, eventually, join, serve } from './support.ts';

const open = async (view: () => Element, options = {}) => join((await serve(view, options)).url);

describe('layout', () => {
  test('follows flexbox, and a resize', async () => {
    const client = await open(() =>
      box({ padding: 10, gap: 20 }, [box({ width: 100 }), box({ flexGrow: 1, height: '50%' })]),
    );
    const rects = () => client.nodes().map(({ x, y, layout }) => [x, y, layout.width, layout.height]);
    expect(rects()).toEqual([
      [0, 0, 800, 600],
      [10, 10, 100, 580],
      [130, 10, 660, 290],
    ]);
    await client.ask({ type: 'resize', width: 400, height: 220 });
    expect(rects()).toEqual([
      [0, 0, 400, 220],
      [10, 10, 100, 200],
      [130, 10, 260, 100],
    ]);
  });

  test.each([
    ['aaaa bbbb cccc', 2],
    ['a'.repeat(25), 3],
    ['日本語のテキストを折り返す', 3],
    ['one\ntwo', 2],
    ['e\u0301'.repeat(10), 1],
  ])('wraps %j in the room that a row leaves it', async (content, lines) => {
    const words = text({ text: content, font: '10px monospace', lineHeight: 12 });
    const client = await open(() => column(box({ width: 100 }, [box({ width: 40 }), words])), { height: 'auto' });
    expect(client.nodes().at(-1)?.layout).toMatchObject({ text: content, lineCount: lines, height: lines * 12 });
    expect(client.nodes()[0]?.layout.height).toBe(lines * 12);
  });

  test('names a bad prop, and a view past the limits', async () => {
    expect(() => box({ width: Number.NaN })).toThrow('"width" must be a finite number');
    expect(() => box({ flexDirection: 'down' as never })).toThrow('one of row, column');
    expect(() => box({}, ['hello' as never])).toThrow('must be made by box()');
    const nested = (depth: number): Element =>
      depth > 1 ? box({ padding: 1 }, [nested(depth - 1)]) : text({ text: 'deep' });
    expect(() => nested(LIMITS.viewDepth + 1)).toThrow('nests deeper than');
    expect(() => box({}, Array(LIMITS.nodes).fill(box()))).toThrow('more than 250000 nodes');
    const client = await open(() => nested(LIMITS.viewDepth));
    expect(client.nodes().at(-1)).toMatchObject({ x: LIMITS.viewDepth - 1, layout: { text: 'deep', lineCount: 1 } });
  });

  test('scrolls a list within its content, and clicks follow', async () => {
    const clicked: number[] = [];
    const count = signal(8);
    const rows = () =>
      Array.from({ length: count.value }, (_, n) => button(`Row ${n}`, () => clicked.push(n), { height: 50 }));
    const server = await serve(() => column(box({ height: 100 }), list(rows())), { height: 200 });
    const client = await join(server.url);
    await client.pointAt('Row 0', 'onWheel', { deltaY: 10_000 });
    expect(client.messages.at(-2).type).toBe('patch');
    expect(client.named('Row 7').y).toBe(150);
    await client.click('Row 7');
    await client.click('Row 5');
    expect(clicked).toEqual([7]);
    count.set(3);
    server.update();
    await eventually(() => expect(client.named('Row 2').y).toBe(150));
  });
});

describe('input', () => {
  test('only the frontmost, deepest handler runs', async () => {
    const log: unknown[] = [];
    const layer = (name: string, props = {}) =>
      box({
        position: 'absolute',
        left: 10,
        top: 10,
        width: 50,
        height: 50,
        onClick: (event) => log.push(name, event),
        ...props,
      });
    const client = await open(() =>
      box({ onClick: () => log.push('root') }, [
        layer('raised', { zIndex: 1 }),
        layer('later'),
        layer('ghost', { zIndex: 2, pointerEvents: 'none' }),
      ]),
    );
    await client.ask({ type: 'event', eventType: 'onClick', x: 15, y: 60 });
    await client.ask({ type: 'event', eventType: 'constructor', x: 15, y: 60 });
    expect(log).toEqual(['raised', { x: 15, y: 60, localX: 5, localY: 50 }]);
  });

  test('Tab goes round the enabled controls, and Space and Enter press them', async () => {
    const [agreed, sent] = [signal(false), signal(0)];
    const client = await open(() =>
      dialog(
        'Terms',
        [checkbox('Agree', { checked: agreed.value, onChange: agreed.set }), input('', 'Off', { disabled: true })],
        [button('Send', () => sent.set(sent.value + 1))],
      ),
    );
    const visited = [];
    for (const shiftKey of [false, false, false, true, true]) {
      await client.key('Tab', { shiftKey });
      visited.push(client.focused());
    }
    expect(visited).toEqual(['Agree', 'Send', 'Agree', 'Send', 'Agree']);
    await client.key(' ');
    expect(client.named('Agree').tree.semantic).toMatchObject({
      role: 'checkbox',
      ariaChecked: true,
      ariaSelected: true,
    });
    await client.key('Tab');
    await client.key('Enter');
    expect(sent.value).toBe(1);
  });

  test('focus stays in a field when boxes appear around it, and is lost with its row', async () => {
    const field = textField();
    const rows = signal(['a', 'b']);
    const remove = (name: string) =>
      button(`Remove ${name}`, () => rows.set(rows.value.filter((row) => row !== name)), { key: name });
    const client = await open(() =>
      column(
        field.value !== '' && box({}, [text({ text: 'Unsaved' })]),
        box({}, [field.view('Name')]),
        list(rows.value.map(remove)),
      ),
    );
    await client.click('Name');
    for (const key of 'abc') await client.key(key);
    expect(field.value).toBe('abc');
    await client.click('Remove a');
    await client.key('Enter');
    expect(rows.value).toEqual(['b']);
  });

  test('a text field selects, and deletes whole characters', async () => {
    const field = textField('one 👩‍👩‍👧');
    const client = await open(() => column(field.view('Name')));
    await client.click('Name');
    await client.key('Backspace');
    expect(field.value).toBe('one ');
    await client.key('Home');
    for (const _ of 'on') await client.key('ArrowRight', { shiftKey: true });
    await client.key('W');
    expect(client.named('Name').tree.semantic.valueText).toBe('We ');
    await client.key('a', { ctrlKey: true });
    await client.key('🎉');
    expect(field.value).toBe('🎉');
  });

  test('composed text shows at once, and counts when it is committed', async () => {
    const field = textField('> ');
    const client = await open(() => column(field.view('Name', { autoFocus: true })));
    const compose = (stage: string, data: string) =>
      client.ask({ type: 'composition', eventType: `onComposition${stage}`, data });
    await compose('Start', '');
    await compose('Update', 'にほ');
    expect([client.texts(), field.value]).toEqual([['> にほ'], '> ']);
    await compose('End', '日本');
    expect([client.texts(), field.value]).toEqual([['> 日本'], '> 日本']);
  });
});
