// One list of orders, shown in each of the ways in which apps show long lists.
import { startSite } from '../support/site.ts';

const PAGE = 10;
const STYLE = '<!doctype html><style>td,.order,li{height:40px}</style><h1>Shop</h1>';

/** Orders 10 to 12 are the same in every way, and stand on both sides of the first page's end. */
export const ordersUpTo = (count: number) =>
  Array.from({ length: count }, (_, at) =>
    at >= 9 && at <= 11 ? { item: 'Same thing', units: 1 } : { item: `Thing ${at + 1}`, units: at + 2 },
  );

const row = ({ item, units }: { item: string; units: number }) =>
  `<tr><td>${item}</td><td>${units}</td><td><input type=checkbox name=pick value="${item}"><button type=button onclick="fetch('/ship',{method:'POST',body:'${item}'})">Ship</button></td></tr>`;
const table = (rows: string) =>
  `<table id=orders><thead><tr><th>Item<th>Units<th></thead><tbody>${rows}</tbody></table>`;
const scripted = (controls: string, script: string) => `${STYLE}<div>${table('')}${controls}</div><script>
  const row = ${row.toString()}, body = document.querySelector('tbody');
  const load = (page, init) => fetch('/data?page=' + page, init).then((answer) => answer.json());
  ${script}</script>`;

export async function startShop() {
  const shop = { orders: ordersUpTo(3), pagesServed: 0, failsFrom: Infinity };
  const pageOf = (query: URLSearchParams) => {
    shop.pagesServed++;
    const page = Number(query.get('page') ?? 1);
    const pages = Math.ceil(shop.orders.length / PAGE);
    return { page, pages, orders: shop.orders.slice((page - 1) * PAGE, page * PAGE) };
  };
  const rendered =
    (pager: (page: number, pages: number) => string) =>
    ({ query }: { query: URLSearchParams }) => {
      const { page, pages, orders } = pageOf(query);
      return `${STYLE}<div>${table(orders.map(row).join(''))}${pages > 1 ? pager(page, pages) : ''}</div>
        <button onclick="fetch('/ship',{method:'POST',body:[...document.querySelectorAll(':checked')].map((box) => box.value)})">Ship ticked</button>`;
    };
  const site = await startSite({
    '/data': ({ query, response }) =>
      Number(query.get('page')) >= shop.failsFrom ? void response.writeHead(500).end('Down') : pageOf(query),
    'POST /data': ({ query }) => pageOf(query),
    '/all': () => shop.orders,
    'POST /ship': () => ({ ok: true }),
    'POST /advance': () => ({ ok: true }),
    '/links': rendered((page, pages) => (page < pages ? `<a href="?page=${page + 1}">Next »</a>` : '')),
    '/numbers': rendered((page, pages) => {
      const numbers = Array.from({ length: pages }, (_, at) => at + 1);
      return `<p>${numbers.map((n) => (n === page ? `<span>${n}</span>` : `<a href="?page=${n}">${n}</a>`)).join(' ')}</p>`;
    }),
    '/round': rendered((page, pages) => `<a rel=next href="?page=${(page % pages) + 1}">›</a>`),
    '/form': rendered(() => '<form method=post action=/advance><button>Next page</button></form>'),
    '/sender': rendered(() => `<button onclick="fetch('/advance',{method:'POST'})">Next page</button>`),
    '/wizard': rendered(
      () => `<p>Step 1 of 3 <button>Back</button><button onclick="fetch('/data?page=0')">Next</button></p>`,
    ),
    '/counters': rendered(() => '<p>Likes <span>0</span> Followers <a href="?followers">1</a></p>'),
    '/counts': rendered(() => '<p>Open <span>1</span> Followers <a href="?followers">2</a></p>'),
    '/neighbour': rendered(
      () => `<table><tr><td>Other<td>list</table><nav class=pagination><a href="?page=2">Next</a></nav>`,
    ),
    '/buttons': scripted(
      '<div><span id=range></span><button id=next><svg class=chevron-right width=9 height=9></svg></button></div>',
      `let page = 0;
      const turn = async () => {
        const data = await load(++page, { method: 'POST' });
        body.innerHTML = data.orders.map(row).join('');
        range.textContent = page + ' of ' + data.pages;
        next.disabled = page === data.pages;
      };
      next.onclick = turn; turn();`,
    ),
    '/more': scripted(
      '<button id=more hidden>Load more orders</button>',
      `let page = 0;
      const grow = async () => {
        const data = await load(++page);
        body.insertAdjacentHTML('beforeend', data.orders.map(row).join(''));
        more.hidden = page === data.pages;
      };
      more.onclick = grow; grow();`,
    ),
    '/endless': scripted(
      '<p id=end>Loading…</p>',
      `let page = 0;
      const watcher = new IntersectionObserver(async ([{ isIntersecting }]) => {
        if (!isIntersecting) return;
        watcher.disconnect();
        const data = await load(++page);
        body.insertAdjacentHTML('beforeend', data.orders.map(row).join(''));
        if (page === data.pages) end.remove(); else watcher.observe(end);
      });
      watcher.observe(end);`,
    ),
    // Eight elements are reused, out of order, for whichever rows are in view.
    '/virtual': `${STYLE}<div id=port style="height:240px;overflow:auto"><div id=room style="position:relative"></div></div><script>
      fetch('/all').then((answer) => answer.json()).then((orders) => {
        room.style.height = orders.length * 40 + 'px';
        room.innerHTML = '<div class=order style="position:absolute"><span class=item-name></span> <span class=units></span> <button>Ship</button></div>'.repeat(Math.min(8, orders.length));
        const draw = () => {
          const first = Math.max(0, Math.min(orders.length - 8, Math.floor(port.scrollTop / 40)));
          orders.slice(first, first + 8).forEach(({ item, units }, at) => {
            const element = room.children[(first + at) % 8];
            element.style.top = (first + at) * 40 + 'px';
            element.children[0].textContent = item;
            element.children[1].textContent = units;
            element.children[2].onclick = () => fetch('/ship', { method: 'POST', body: item });
          });
        };
        port.onscroll = draw; draw();
      });</script>`,
  });
  return Object.assign(shop, { site });
}
