// Over HTTP/2 a request that stays open keeps its connection in use, so a write cannot be given a new one.
import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import type { AddressInfo, Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { certificates, hasOpenssl } from '../support/certificates.ts';
import type { Mcp } from '../support/mcp.ts';
import { useClassroom } from '../support/teach.ts';

const LISTENERS = {
  'an event stream': `new Promise((resolve) => new EventSource('/events').onopen = resolve)`,
  'a long poll': `(fetch('/poll'), fetch('/token'))`,
};

describe.runIf(hasOpenssl)('over HTTP/2', () => {
  const room = useClassroom(['--ignore-certificate-errors']);
  const stored: string[] = [];
  const sockets = new Set<Socket>();
  const streams = new Set<{ destroy(error?: Error): void }>();
  let listening = LISTENERS['an event stream'];
  let onStored: (() => unknown) | undefined;
  let server: Mcp;

  const breakConnections = () => sockets.forEach((socket) => socket.resetAndDestroy());
  const page = () => `<!doctype html><link rel="icon" href="data:,"><label>Title <input id="note"></label>
    <button id="save" disabled>Save</button><p role="status" id="said"></p><script>
    ${listening}.then(() => save.disabled = false);
    save.onclick = () => fetch('/notes', { method: 'POST', body: note.value }).then(() => said.textContent = 'Saved');</script>`;
  const app = createSecureServer(hasOpenssl ? certificates(['app.test']) : {}, async (request, response) => {
    const answer = (type: string) => response.writeHead(200, { 'content-type': type });
    if (request.url === '/') return answer('text/html').end(page());
    if (request.url === '/poll') return;
    if (request.url === '/events') return (streams.add(answer('text/event-stream').stream), response.write(':\n\n'));
    if (request.method === 'POST') {
      stored.push(await text(request));
      const fault = onStored;
      onStored = undefined;
      await fault?.();
    }
    answer('application/json').end('{}');
  });
  app.on('connection', (socket: Socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));

  beforeAll(async () => {
    await once(app.listen(0, '127.0.0.1'), 'listening');
    await room.teach('notes', {
      name: 'add_note',
      url: `https://app.test:${(app.address() as AddressInfo).port}/`,
      async act(person) {
        await person.getByLabel('Title').fill('Shown');
        await person.getByRole('button', { name: 'Save' }).click();
        await person.getByText('Saved').waitFor();
      },
    });
    server = await room.serve('notes');
  }, 120_000);
  afterAll(() => {
    breakConnections();
    app.close();
  });

  test.each(Object.entries(LISTENERS))(
    'a write that is sent again beside %s is never a success',
    async (way, script) => {
      listening = script;
      for (let turn = 0; turn < 3; turn++) {
        const title = `${way} ${turn}`;
        await server.must('add_note', { title: `Before ${title}` });
        // A long poll is itself sent again without a sign, so only the time of the second sending tells.
        onStored = way === 'a long poll' ? () => pause(500).then(breakConnections) : breakConnections;
        const { body } = await server.call('add_note', { title });
        expect(stored.filter((each) => each === title)).toHaveLength(2);
        expect(body).toMatchObject({
          success: false,
          effect: 'unknown',
          error: expect.stringContaining('stored twice'),
        });
      }
    },
  );

  test('a stream that the app breaks off, on a connection that holds, is no sign of a repeat', async () => {
    listening = LISTENERS['an event stream'];
    onStored = () => (streams.forEach((stream) => stream.destroy(new Error('Over'))), pause(100));
    await server.must('add_note', { title: 'Once' });
    expect(stored.filter((each) => each === 'Once')).toHaveLength(1);
  });
});
