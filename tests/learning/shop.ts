// A small server-rendered app whose faults tests can switch on.
import { escapeHtml, redirect, startSite, type Visit } from '../support/site.ts';

export async function startShop() {
  const state = {
    products: [] as Array<{ id: number; name: string; price: string }>,
    titles: { 101: 'First page', 202: 'Second page' } as Record<string, string>,
    fault: undefined as undefined | 'crash' | 'signed out' | 'single sign-on' | 'flash',
    flash: '',
  };
  let lastId = 0;
  const stock = (...names: string[]) => {
    state.products = names.map((name) => ({ id: ++lastId, name, price: '1' }));
    state.fault = undefined;
  };
  const page = (body: string) => {
    const flash = state.flash;
    state.flash = '';
    // It never goes quiet: a clock, a poll that writes, and a request that is never answered.
    return `<!doctype html><title>Shop</title><nav><a href="/products">Products</a> <a href="/products/new">New product</a></nav>
      ${flash}<main>${body}</main><footer id="clock"></footer><script>
      setInterval(() => clock.textContent = Date.now(), 16);
      (function poll() { fetch('/presence', { method: 'POST', body: '{}' }).then(() => setTimeout(poll, 60)); })();
      fetch('/updates');</script>`;
  };
  const form = (error = '') =>
    page(`<h1>New product</h1><form method="post" action="/products">${error}
      <p><label>Name <input name="name"></label></p><p><label>Price <input name="price"></label></p>
      <p><label><input type="checkbox" name="featured"> Featured</label></p><button>Save</button></form>`);
  const guarded = (show: (visit: Visit) => string | object | void) => (visit: Visit) => {
    if (state.fault === 'signed out') return redirect(visit, '/login');
    if (state.fault === 'single sign-on')
      return redirect(visit, `http://sso.test:${site.port}/sso/authorize?back=${visit.path}`);
    return show(visit);
  };
  const site = await startSite({
    'POST /presence': () => ({}),
    '/updates': () => {},
    '/login':
      '<title>Sign in</title><form method="post"><input name="user"><input type="password"><button>Sign in</button></form>',
    '/sso/authorize': ({ query }) => {
      state.fault = undefined;
      return `<p>Signing you in</p><button>Cancel</button><script>setTimeout(() => location = '${site.url}${query.get('back')}', 700)</script>`;
    },
    '/products': guarded(() => {
      const rows = state.products.map(
        ({ id, name, price }) =>
          `<tr><td>${escapeHtml(name)}<td>${escapeHtml(price)}<td><form method="post" action="/products/${id}/delete"><button>Delete</button></form>`,
      );
      return page(`<table><thead><tr><th>Name<th>Price<th><tbody>${rows.join('')}</table>`);
    }),
    '/products/new': guarded(() => form()),
    'POST /products': (visit) => {
      const { name = '', price = '' } = Object.fromEntries(new URLSearchParams(visit.body));
      if (state.fault === 'crash')
        return void visit.response
          .writeHead(500, { 'content-type': 'text/html' })
          .end('<h1>The database is on fire</h1>');
      if (Number.isNaN(Number(price))) return form('<p class="error">Enter a number as the price.</p>');
      if (state.fault === 'flash') state.flash = '<div class="alert alert-danger">Your plan is full.</div>';
      else state.products.push({ id: ++lastId, name, price });
      return redirect(visit, '/products');
    },
    'POST /products/*/delete': (visit) => {
      state.products = state.products.filter(({ id }) => id !== Number(visit.path.split('/')[2]));
      return redirect(visit, '/products');
    },
    '/d/*/edit': ({ path }) =>
      page(`<label>Page title <input id="field" value="${escapeHtml(state.titles[path.split('/')[2] as string] ?? '')}"></label><script>
        let timer;
        field.oninput = () => { clearTimeout(timer); timer = setTimeout(() => fetch(location.pathname, { method: 'PUT', body: field.value }), 300); };</script>`),
    'PUT /d/*/edit': ({ path, body }) => {
      state.titles[path.split('/')[2] as string] = body;
      return { ok: true };
    },
  });
  const writes = () => site.received.filter(({ path }) => path !== '/presence');
  return { ...site, state, stock, writes, names: () => state.products.map(({ name }) => name) };
}
