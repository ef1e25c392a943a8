// The pages of the generic suite. Each tells its server what was done to it.
import { EventEmitter, once } from 'node:events';
import { WebSocketServer } from 'ws';
import { startSite } from '../../tests/support/site.ts';

export const ROWS = 2000;
export const FIELDS = [
  'First name',
  'Last name',
  'Email',
  'Phone',
  'Company',
  'Job title',
  'Street',
  'Apartment',
  'City',
  'Region',
  'Postcode',
  'Country',
  'Website',
  'Portfolio',
  'School',
  'Degree',
  'Subject',
  'Referrer',
  'Salary',
  'Notice period',
];

/** A socket adds next to nothing to a task. With `?post` it is a request, whose answer we wait for and the peers do not. */
const TELL = `<script>
  const socket = new WebSocket('ws://' + location.host);
  const opened = new Promise((resolve) => socket.onopen = resolve);
  const tell = (what) => location.search ? fetch('/told', { method: 'POST', body: what }) : opened.then(() => socket.send(what));
</script>`;
/** The pages under `/large` hold this many times as much. */
export const LARGER = 10;

export const labelOf = (at: number): string =>
  `${FIELDS[at % FIELDS.length]}${at < FIELDS.length ? '' : ` of guest ${Math.floor(at / FIELDS.length)}`}`;

function tableOf(length: number): string {
  const rows = Array.from(
    { length },
    (_, row) =>
      `<tr data-row="${row}"><td>Order ${row}<td>Customer ${row % 97}<td>${row * 3} EUR<td><button>Approve</button>`,
  );
  return `${TELL}<table onclick="tell(event.target.closest('tr').dataset.row)">${rows.join('')}</table>`;
}

function formOf(length: number): string {
  const inputs = Array.from(
    { length },
    (_, at) => `<p><label>${labelOf(at)} <input id="f${at}" name="f${at}"></label>`,
  );
  return `<form method="post" action="/apply">${inputs.join('')}<button id="send">Submit</button></form>`;
}

export async function startGenericSite() {
  const events = new EventEmitter();
  const site = await startSite({
    '/simple': `${TELL}<button id="add" onclick="tell('clicked'); count.textContent++">Add</button> <output id="count">0</output>
      <label>Title <input id="note" oninput="tell(value)"></label>`,
    '/form': formOf(FIELDS.length),
    '/large/form': formOf(FIELDS.length * LARGER),
    '/items': `<label>Item <input id="item"></label> <button id="add">Add</button><ul id="list"></ul><script>
      add.onclick = async () => {
        const text = item.value;
        item.value = '';
        await fetch('/told', { method: 'POST', body: text });
        list.append(Object.assign(document.createElement('li'), { textContent: text }));
      };</script>`,
    '/table': tableOf(ROWS),
    '/large/table': tableOf(ROWS * LARGER),
    'POST /told': ({ body }) => ({ heard: events.emit(`told ${body}`) }),
    'POST /apply': ({ body }) =>
      `<h1>Thank you</h1><!-- ${events.emit(`told ${[...new URLSearchParams(body).values()].join()}`)} -->`,
  });
  new WebSocketServer({ server: site.server }).on('connection', (socket) => {
    socket.on('message', (what: Buffer) => events.emit(`told ${what.toString()}`));
  });
  return {
    url: site.url,
    close: () => site.close(),
    wasTold: (texts: string[]) => site.received.slice(-texts.length).every(({ body }, at) => body === texts[at]),
    /** Does `work`, and ends once the server has been told `what` as well. */
    async confirmed<T>(what: string, work: () => Promise<T>): Promise<T> {
      const [result] = await Promise.all([
        work(),
        once(events, `told ${what}`, { signal: AbortSignal.timeout(30_000) }),
      ]);
      return result;
    },
  };
}
