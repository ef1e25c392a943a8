import { WebSocketServer } from 'ws';
import { escapeHtml, redirect, startSite } from '../support/site.ts';

/** An app that can be written to in every way, and a second origin that it links to. `writes` is all that arrived. */
export async function startBoard() {
  const writes: string[] = [];
  const strayVisits: string[] = [];
  const cards = ['Apples', 'Pears', 'Plums'];
  const other = await startSite({ '/*': 'Elsewhere' });
  other.server.on('request', ({ url }) => strayVisits.push(url as string));
  const page = () => `<title>Board</title>
    <form method=post action=/cards><label>Title <input name=title></label><button>Add</button></form>
    <ul>${cards.map((card) => `<li><b>${escapeHtml(card)}</b> <a href="/cards/${cards.indexOf(card)}/bump">Bump</a>`).join('')}</ul>
    <button onclick="fetch('/save', { method: 'PUT', body: 'x' }).catch(() => {}); this.after('Saved')">Save</button>
    <button onclick="socket.send('change')">Send</button>
    <button onclick="navigator.sendBeacon('/save', 'x')">Beacon</button>
    <form method=post action=/cards target=_blank><button name=title value=Popup>Popup</button></form>
    <a href=/cards/1/delete>Drop</a> <a href=${other.url}/link>Away</a> <a href=/hop>Hop</a>
    <a href=${other.url}/tab target=_blank>Tab</a> <a href=/find>Finder</a>
    <script>
      const socket = new WebSocket('ws://' + location.host);
      const tool = (name, execute) => document.modelContext.registerTool({ name, description: name, execute, annotations: { readOnlyHint: true } });
      tool('peek', async () => (await fetch('/find')).status);
      tool('poke', () => fetch('/save', { method: 'PUT', body: 'poke' }).then(() => 'ok', () => 'ok'));
    </script>`;
  const site = await startSite({
    '/': page,
    'POST /cards': (visit) => {
      const title = new URLSearchParams(visit.body).get('title') as string;
      cards.push(title);
      writes.push(`add ${title}`);
      redirect(visit, '/');
    },
    '/cards/*/*': (visit) => {
      writes.push(visit.path);
      redirect(visit, '/');
    },
    'PUT /save': ({ body }) => ({ ok: writes.push(`put ${body}`) > 0 }),
    'POST /save': ({ body }) => ({ ok: writes.push(`post ${body}`) > 0 }),
    '/chat': `<label>Note <input id=note></label><button onclick="ready.then(() => socket.send(note.value))">Post</button><script>
      const socket = new WebSocket('ws://' + location.host);
      const ready = new Promise((resolve) => (socket.onopen = resolve));
      socket.onmessage = ({ data }) => document.body.append(data);</script>`,
    '/hop': (visit) => redirect(visit, `${other.url}/redirect`),
    '/find': `<title>Find</title><label>Text <input></label><button onclick="look()">Look</button><table>
      <thead><tr><th>Card<th>Letters<tbody></table><script>
      async function look() {
        const { found } = await (await fetch('/api/cards', { method: 'POST', body: document.querySelector('input').value })).json();
        document.querySelector('tbody').innerHTML = found.map((card) => '<tr><td>' + card + '<td>' + card.length).join('');
      }</script>`,
    'POST /api/cards': ({ body }) => ({ found: cards.filter((card) => card.startsWith(body)) }),
  });
  const sockets = new WebSocketServer({ server: site.server });
  sockets.on('connection', (socket) =>
    socket.on('message', (data: Buffer) => {
      writes.push(`ws ${data.toString()}`);
      socket.send('Stored');
    }),
  );
  return {
    url: site.url,
    otherUrl: other.url,
    writes,
    strayVisits,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      site.close();
      other.close();
    },
  };
}
