import { escapeHtml, type Handler, redirect, startSite, type Visit } from '../support/site.ts';

interface Product {
  id: number;
  name: string;
  price: string;
  status: string;
}

/** A signed-in app with server-rendered products, scripted notes, and links that act as soon as they are followed. */
export async function startShop() {
  const data = {
    products: [
      { id: 11, name: 'Kettle', price: '30', status: 'Draft' },
      { id: 12, name: 'Toaster', price: '45', status: 'Draft' },
      { id: 13, name: 'Blender', price: '80', status: 'Draft' },
    ] as Product[],
    notes: ['Order boxes', 'Call the bank', 'Count the stock'],
  };
  const shop = {
    data,
    /** The links that acted. */
    followed: [] as string[],
    /** How the server turns down a product that it is sent. */
    refusal: undefined as 'errors' | 'notice' | 'silence' | undefined,
    priceField: '<label>Price <input name="price" required value="PRICE"></label>',
    addButton: '<button>Save product</button>',
    isSignedIn: true,
  };
  let flash = '';
  const page =
    (body: (visit: Visit) => string | undefined | void): Handler =>
    (visit) => {
      if (!shop.isSignedIn || !visit.request.headers.cookie?.includes('session=1')) return redirect(visit, '/login');
      const [content, notice] = [body(visit), flash];
      if (content === undefined) return;
      flash = '';
      return `<!doctype html><title>Shop</title><nav><a href="/products">Products</a> <a href="/notes">Notes</a>
        <a href="/leave">Sign out</a> <a href="/logout">Goodbye</a> <a href="http://far.test:1/">Partner</a></nav>
        <main>${notice}${content}</main>`;
    };
  const productAt = ({ path }: Visit) => data.products.find(({ id }) => id === Number(path.split('/')[2])) as Product;
  const form = (heading: string, button: string, { name = '', price = '' }, errors = '') =>
    `<h1>${heading}</h1>${errors}<form method="post"><input type="hidden" name="csrf_token" value="hidden-token">
      <label>Name <input name="name" required value="${escapeHtml(name)}"></label>
      ${shop.priceField.replace('PRICE', price)}${button}</form>`;
  const saving = (store: (values: { name: string; price: string }, visit: Visit) => void) =>
    page((visit) => {
      const { name = '', price = '' } = Object.fromEntries(new URLSearchParams(visit.body));
      if (shop.refusal === 'errors')
        return form('Add product', shop.addButton, { name, price }, '<p class="error">That price is too low.</p>');
      if (shop.refusal === 'notice') flash = `<p role="alert">${escapeHtml(name)} could not be saved.</p>`;
      if (!shop.refusal) store({ name, price }, visit);
      return redirect(visit, '/products');
    });
  const acting: Handler = (visit) => {
    shop.followed.push(visit.path);
    return redirect(visit, '/products');
  };

  const site = await startSite({
    '/enter': ({ response }) =>
      void response.writeHead(303, { 'set-cookie': 'session=1; HttpOnly', location: '/products' }).end(),
    '/login':
      '<title>Sign in</title><form method="post"><input name="user"><input type="password"><button>Sign in</button></form>',
    '/leave': acting,
    '/logout': acting,
    '/purge': acting,
    '/products/*/approve': acting,
    '/products': page(({ query }) => {
      const rows = data.products
        .filter(({ name }) => name.toLowerCase().includes(query.get('q')?.toLowerCase() ?? ''))
        .map(
          ({
            id,
            name,
            price,
            status,
          }) => `<tr><td><a href="/products/${id}">${escapeHtml(name)}</a><td>${price}<td>${status}
            <td><form method="post" action="/products/${id}/publish"><button>Publish</button></form><a href="/products/${id}/approve">Approve</a>`,
        );
      return `<h1>Products</h1><a href="/products/new">Add product</a> <a href="/purge">Remove all products</a>
        <form><input type="search" name="q" aria-label="Search"></form>
        <table><thead><tr><th>Name<th>Price<th>Status<th></thead><tbody>${rows.join('')}</table>`;
    }),
    '/products/new': page(() => form('Add product', shop.addButton, {})),
    'POST /products/new': saving((values) =>
      data.products.push({ id: 20 + data.products.length, status: 'Draft', ...values }),
    ),
    '/products/*': page(
      (visit) =>
        `${form('Edit product', '<button>Save</button>', productAt(visit))}<a href="${visit.path}/delete">Delete</a>`,
    ),
    'POST /products/*': saving((values, visit) => Object.assign(productAt(visit), values)),
    'POST /products/*/publish': saving((_, visit) => (productAt(visit).status = 'Published')),
    '/products/*/delete': page((visit) => {
      shop.followed.push(visit.path);
      return `<p>Are you sure that ${escapeHtml(productAt(visit).name)} should go?</p><form method="post"><button>Yes</button></form>`;
    }),
    'POST /products/*/delete': saving((_, visit) => data.products.splice(data.products.indexOf(productAt(visit)), 1)),
    '/notes': page(
      () => `<h1>Notes</h1><button onclick="editor.showModal()">New note</button><ul id="list"></ul>
        <dialog id="editor"><label>Text <input id="text"></label><button onclick="add()">Save</button></dialog>
        <script>
          const call = (method, body) => fetch('/api/notes', { method, body: JSON.stringify(body), headers: { key: localStorage.key1 } });
          async function show() {
            list.replaceChildren(...(await (await call('GET')).json()).map((note) => {
              const item = Object.assign(document.createElement('li'), { innerHTML: '<span></span> <button>Delete</button>' });
              item.firstChild.textContent = note;
              item.lastChild.onclick = () => confirm('Really?') && call('DELETE', { note }).then(show);
              return item;
            }));
          }
          const add = () => call('POST', { note: text.value }).then(() => editor.close()).then(show);
          show();
        </script>`,
    ),
    '/api/notes': ({ request }) => (request.headers.key === 'stored' ? data.notes : []),
    'POST /api/notes': ({ body }) => ({ count: shop.refusal ? 0 : data.notes.push(JSON.parse(body).note) }),
    'DELETE /api/notes': ({ body }) => ({
      gone: data.notes.splice(data.notes.indexOf(JSON.parse(body).note), 1).length,
    }),
    '/local': `<h1>Plants</h1><ul id="list"></ul><script>
      const opening = indexedDB.open('garden', 3);
      opening.onupgradeneeded = () => opening.result.createObjectStore('plants', { keyPath: 'id' }).createIndex('byName', 'name');
      opening.onsuccess = () => {
        const all = opening.result.transaction('plants').objectStore('plants').index('byName').getAll();
        all.onsuccess = () => (list.innerHTML = all.result
          .map(({ id, name, sown, code }) => '<li><a href="/plants/' + id + '">' + name + '</a> <i>' + sown.getFullYear() + '-' + code[1] + '</i>')
          .join(''));
      };
    </script>`,
  });
  return Object.assign(shop, { site, url: site.url });
}
