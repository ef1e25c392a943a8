import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { box, button, createServer, signal, text } from '../../runtime/native/index.ts';
import { LIMITS } from '../../runtime/native/wire/protocol.ts';
import { dial, eventually, join, serve, stopTheClock } from './support.ts';

function counter() {
  const count = signal(0);
  const add = box({ padding: 5, onClick: () => count.set(count.value + 1) }, [text({ text: 'Add' })]);
  const view = () =>
    box({ padding: 30, alignItems: 'flex-start' }, [
      box({ padding: 40, backgroundColor: 'red' }, [add]),
      text({ text: `${count.value}` }),
    ]);
  return { count, view };
}

describe('the protocol', () => {
  test('sends a change to everyone, and to its author before the ack', async () => {
    const { url } = await serve(counter().view);
    const [author, watcher] = [await join(url), await join(url)];
    const ack = await author.click('Add');
    expect(author.messages.map(({ type }) => type)).toEqual(['frame', 'frame', 'ack']);
    expect(ack).toMatchObject({
      protocolVersion: 1,
      geometryProtocolVersion: 1,
      protocolCapabilities: { transport: 'native' },
    });
    await eventually(() => expect(watcher.texts()).toContain('1'));
    await author.key('Shift');
    expect(author.messages.slice(3).map(({ type }) => type)).toEqual(['ack']);
  });

  test('suits a client that reads coordinates as absolute and derives no roles or names', async () => {
    const client = await join((await serve(counter().view)).url);
    const { tree, layout, x, y } = client.named('Add');
    expect(tree).toMatchObject({ semantic: { role: 'button' }, handlers: { onClick: true } });
    expect([layout.x, layout.y, x, y]).toEqual([70, 70, 70, 70]);
    expect(client.nodes().filter((node) => node.tree.props.backgroundColor)).toMatchObject([{ x: 30, y: 30 }]);
  });

  test('wraps frames and data in the binary envelope on request', async () => {
    const server = await serve(counter().view);
    const client = await join(server.url);
    await client.ask({ type: 'resize', width: 800, height: 600, capabilities: { binaryFraming: true } });
    server.broadcastData('news', { word: 'é' });
    await eventually(() => expect(client.binary).toHaveLength(2));
    const [frame, data] = client.binary.map((bytes) => {
      expect(bytes.toString('latin1', 0, 5)).toBe('GEOM\x01');
      return JSON.parse(bytes.toString('utf8', 9, 9 + bytes.readUInt32LE(5)));
    });
    expect([frame.type, data.channel, data.payload]).toEqual(['frame', 'news', { word: 'é' }]);
  });

  test('answers each bad message with its cause, and lives on', async () => {
    const { count, view } = counter();
    const client = await join((await serve(view)).url);
    const causes: Array<[object, string]> = [
      [{ type: 'wheel' }, 'Client message type "wheel" is not supported on the native Textura server'],
      [{ type: 'fillFields', protocolVersion: 2 }, 'Client message type "fillFields" is not supported'],
      [{ type: 'fillOtp' }, 'Unsupported client message type "fillOtp"'],
      [{ type: 'event', eventType: 'onClick', x: '1', y: 1 }, '"x" must be a finite number'],
      [{ type: 'resize', width: 1e9, height: 1 }, '"width" must be at most'],
      [{ type: 'key', geometryProtocolVersion: 2 }, 'version 2 is newer'],
    ];
    for (const [message, cause] of causes) {
      expect(await client.ask(message)).toMatchObject({ type: 'error', message: expect.stringContaining(cause) });
    }
    client.socket.send('{"type":');
    await client.next(({ message }) => message === 'The message is not valid JSON.');
    await client.click('Add');
    expect(count.value).toBe(1);
  });

  test('reports a handler or a view that throws, and lives on', async () => {
    const broken = signal(false);
    const server = await serve(() => {
      if (broken.value) throw new Error('bad view');
      return box({}, [
        button('Throw', () => {
          throw new Error('bad handler');
        }),
        button('Reject', () => Promise.reject(new Error('bad promise'))),
        button('Toggle', () => broken.set(!broken.value)),
      ]);
    });
    const [client, watcher] = [await join(server.url), await join(server.url)];
    expect(await client.click('Throw')).toMatchObject({ type: 'error', message: 'bad handler' });
    await client.click('Reject');
    await client.next(({ message }) => message === 'bad promise');
    expect(await client.click('Toggle')).toMatchObject({ type: 'error', message: 'bad view' });
    await watcher.next(({ message }) => message === 'bad view');
    expect((await client.click('Toggle')).type).toBe('ack');
    expect(server.errors).toHaveLength(3);
  });
});

describe('who gets in', () => {
  test('no foreign web origin, unless it is listed', async () => {
    const { url, port } = await serve(counter().view, { allowedOrigins: ['https://friend.test'] });
    const foreign = [
      { origin: 'https://stranger.test' },
      { origin: 'null' },
      { origin: `http://localhost:${port + 1}` },
      { origin: `http://rebound.test:${port}`, headers: { host: `rebound.test:${port}` } },
    ];
    for (const options of foreign) {
      const [error] = await once(dial(url, options).socket, 'error');
      expect(error.message).toContain('403');
    }
    for (const origin of ['https://friend.test', `http://localhost:${port}`]) {
      expect((await join(url, { origin })).texts()).toContain('Add');
    }
  });

  test('hooks refuse connections and messages', async () => {
    const { count, view } = counter();
    const left: string[] = [];
    const { url } = await serve(view, {
      onConnection: async (request) => new URL(request.url ?? '', 'ws://localhost').searchParams.get('user'),
      onMessage: async (_, user) => user === 'editor',
      onDisconnect: (user) => left.push(user),
    });
    const stranger = dial(url);
    expect([await stranger.closed, stranger.messages]).toEqual([4001, []]);
    const reader = await join(`${url}?user=reader`);
    expect(await reader.click('Add')).toMatchObject({ type: 'error', message: 'Forbidden', code: 4003 });
    await (await join(`${url}?user=editor`)).click('Add');
    expect(count.value).toBe(1);
    reader.socket.close();
    await eventually(() => expect(left).toEqual(['reader']));
  });

  test('shares an HTTP server at one path, and reports a port in use', async () => {
    const httpServer = createHttpServer();
    await once(httpServer.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void httpServer.close());
    const { url, port } = await serve(counter().view, { httpServer });
    expect(url).toBe(`ws://localhost:${port}/geometra-ws`);
    expect((await join(url)).texts()).toContain('Add');
    expect((await once(dial(`ws://localhost:${port}/other`).socket, 'error'))[0].message).toContain('404');
    await expect(createServer(counter().view, { port })).rejects.toThrow('EADDRINUSE');
  });
});

describe('limits', () => {
  test('an oversized message ends that connection only', async () => {
    const { url } = await serve(counter().view);
    const [greedy, other] = [await join(url), await join(url)];
    greedy.socket.send('x'.repeat(LIMITS.inputBytes + 1));
    expect(await greedy.closed).toBe(1009);
    expect((await other.click('Add')).type).toBe('ack');
  });

  test('so does a flood', async () => {
    const { url } = await serve(counter().view);
    const [flooder, other] = [await join(url), await join(url)];
    const clock = stopTheClock();
    for (let sent = 0; sent <= LIMITS.inputsPerSecond; sent++)
      flooder.socket.send('{"type":"key","eventType":"onKeyUp","key":"a"}');
    expect(await flooder.closed).toBe(1008);
    clock.mockRestore();
    expect((await other.click('Add')).type).toBe('ack');
  });

  test('a client that stops reading is skipped, and then gets the latest frame', async () => {
    const count = signal(0);
    const ballast = 'x'.repeat(400_000);
    const server = await serve(() =>
      box({ cursor: ballast }, [button('Add', () => count.set(count.value + 1)), text({ text: `${count.value}` })]),
    );
    const [slow, quick] = [await join(server.url), await join(server.url)];
    slow.socket.pause();
    for (let clicks = 0; clicks < 100; clicks++) await quick.click('Add');
    expect(quick.texts()).toContain('100');
    slow.socket.resume();
    await eventually(() => expect(slow.texts()).toContain('100'));
    expect(slow.messages.length).toBeLessThan(50);
  });
});
