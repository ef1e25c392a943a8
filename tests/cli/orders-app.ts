// An app with a sign-in whose answers can be held back, installed as the server `orders`.
import type { Manifest } from '../../runtime/operations/manifest.ts';
import { folderWith, notesManifest, operation } from '../router/notes-app.ts';
import { webmcp } from '../support/cli.ts';
import { redirect, startSite } from '../support/site.ts';

const OVERRIDES = `import type { Overrides } from '../dist/runtime.js';
export const overrides: Overrides = {
  list_orders: { description: 'List.', kind: 'read', parameters: [], run: async () => ({
    success: true, rows: [{ title: '=SUM(A1)', total: -3 }, { title: 'Tea, "green"', total: 4.5 }] }) },
};`;

export async function startOrders() {
  const app = {
    stored: [] as string[],
    /** The cookie that a visitor needs, if any. */
    session: '',
    /** Runs once an order is stored, before the app answers. */
    hold: async (_title: string) => {},
  };
  const site = await startSite({
    '/': (visit) =>
      app.session && visit.request.headers.cookie !== app.session
        ? redirect(visit, '/login')
        : '<form method="post" action="/notes"><label>Title <input name="title" maxlength="20"></label><button>Save</button></form>',
    '/login':
      '<h1>Sign in</h1><form method="post"><input name="user"><input type="password"><button>Sign in</button></form>',
    'POST /notes': async (visit) => {
      const title = new URLSearchParams(visit.body).get('title') ?? '';
      app.stored.push(title);
      await app.hold(title);
      if (title.startsWith('crash')) visit.response.writeHead(500).end('Oops');
      else redirect(visit, '/');
    },
  });
  async function install(home: string) {
    const manifest: Manifest = notesManifest({ app: 'orders', url: site.url, operations: [operation('add_order')] });
    const folder = folderWith({ 'manifest.json': manifest, 'src/overrides.ts': OVERRIDES });
    const { code, stdout } = await webmcp(home, ['install', folder, '--url', site.url, '--allow-code', '--json']);
    if (code) throw new Error(stdout);
  }
  return Object.assign(app, { url: site.url, install, close: () => site.close() });
}
