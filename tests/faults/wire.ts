// A TCP proxy in front of a browser's debugging port.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export async function startWire(browserUrl: () => string) {
  const pairs = new Set<[Socket, Socket]>();
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: Number(new URL(browserUrl()).port), host: '127.0.0.1', noDelay: true });
    const pair: [Socket, Socket] = [near, far];
    pairs.add(pair);
    for (const socket of pair)
      socket
        .on('error', () => {})
        .on('close', () => {
          pairs.delete(pair);
          for (const end of pair) end.destroy();
        });
    far.pipe(near);
    let queue = Promise.resolve();
    near.on('data', (chunk) => {
      queue = queue.then(() => wire.beforeSending()).then(() => void far.write(chunk));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const wire = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Each packet to the browser waits for this. */
    beforeSending: async (): Promise<unknown> => undefined,
    drop() {
      for (const pair of pairs) pair[0].destroy();
    },
    /** The open connections stay open, and carry nothing back any more. */
    goSilent() {
      for (const [near, far] of pairs) far.unpipe(near).resume();
    },
    close() {
      wire.drop();
      server.close();
    },
  };
  return wire;
}
