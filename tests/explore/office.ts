import { redirect, startSite, type Visit } from '../support/site.ts';

/** An app that is built the awkward ways: a table of boxes, commands out of reach, panels, and forms that ask first. */
export async function startOffice() {
  const data = {
    payments: [
      ['Current', 'Bakery', '4.20'],
      ['Current', 'Cinema', '12.00'],
      ['Current', 'Garage', '80.50'],
    ],
    tickets: [
      { id: 31, team: 'red', title: 'Printer jams', isGone: false },
      { id: 32, team: 'blue', title: 'Lamp flickers', isGone: false },
    ],
    memos: [] as string[],
    pages: { home: 'Welcome', rules: 'Be kind', hours: 'Nine to five' } as Record<string, string>,
    rebuilds: 0,
    password: '',
  };
  let flash = '';
  const page = (body: string) => {
    const notice = flash;
    flash = '';
    return `<!doctype html><title>Office</title>
      <style>.commands{position:relative;left:-9999em} tr:hover .commands{left:0} .line{display:flex} .line>div{width:9em}</style>
      <nav><a href="/payments">Payments</a> <a href="/tickets">Tickets</a> <a href="/memos">Memos</a> <a href="/account">Account</a></nav><main>${notice}${body}</main>`;
  };
  const ticketAt = ({ path }: Visit) => data.tickets.find(({ id }) => path.includes(`/${id}`))!;
  const panel = (heading: string, names: string[]) =>
    `<div class="panel"><h3>${heading}</h3><ul>${names.map((name) => `<li>Today <a href="#" aria-label="Edit ${name}">${name}</a>`).join('')}</ul></div>`;

  const site = await startSite({
    '/start': `<p>Initializing the connection to the local database, which takes a moment… <a href="http://far.test:1/">Version 26.9 of the office suite</a>
      <script>setTimeout(() => location.replace('/'), 1500)</script>`,
    '/': () =>
      page(`<h1>Overview</h1>${panel('Latest', ['note 1', 'note 2'])}${panel('Drafts', ['note 3', 'note 4'])}
        <a href="/wiki.php?id=home&do=edit">Edit this page</a>
        <p>See <a href="/wiki.php?id=rules">rules</a> and <a href="/wiki.php?id=hours">hours</a>.</p> <a href="/memos?m=7">Last memo</a> <a href="/tickets?type=all">All tickets</a>
        <form method="post" action="/rebuild"><button>Add to rebuild queue</button></form>
        <button onclick="wipe.showModal()">Delete all data</button>
        <dialog id="wipe"><form method="post" action="/wipe"><p>Type the word office to confirm.</p>
          <label>Word <input name="word" required></label><button>Delete all data</button></form></dialog>`),
    'POST /rebuild'(visit) {
      data.rebuilds++;
      flash = '<p class="form-errors notice-success">Added to the queue.</p>';
      return redirect(visit, '/');
    },
    '/payments': () =>
      page(`<h1>Payments</h1><input type="search" aria-label="Search" oninput="draw(this.value)"><div id="port"></div><script>
        const draw = (text) => (port.innerHTML = ${JSON.stringify(data.payments)}
          .filter((cells) => cells[1].toLowerCase().includes(text.toLowerCase()))
          .map((cells) => '<div class="line">' + cells.map((cell) => '<div>' + cell + '</div>').join('') + '</div>').join(''));
        draw('');</script>`),
    '/tickets': () => {
      const rows = data.tickets
        .filter(({ isGone }) => !isGone)
        .map(
          ({
            id,
            team,
            title,
          }) => `<tr><td><input type="checkbox" aria-label="Pick"><td><a href="/${team}/tickets/${id}">${title}</a>
            <div class="commands"><button onclick="fetch('/pins/${id}', { method: 'POST' })">Pin</button></div>
            <td>Open<td><svg class="icon-${id === 31 ? 'check' : 'x'}" width="9" height="9"></svg>`,
        );
      return page(
        `<h1>Tickets</h1><table><thead><tr><th>Select all<th>Title<th>Status<th>Urgent</thead><tbody>${rows.join('')}</table>`,
      );
    },
    '/*/tickets/*': (visit) =>
      page(`<h1>${ticketAt(visit).title}</h1><button onclick="sure.showModal()">Delete ticket</button>
        <dialog id="sure"><form method="post" action="${visit.path}/delete">
          <label><input type="checkbox" name="files"> Its files too</label><button>Delete</button></form></dialog>`),
    'POST /*/tickets/*/delete'(visit) {
      ticketAt(visit).isGone = true;
      return redirect(visit, '/tickets');
    },
    '/memos': ({ query }) =>
      page(
        query.has('m')
          ? '<form method="post"><label>Text <input name="text" value="Hello"></label><button>Update</button></form>'
          : `<h1>Memos</h1><p>${data.memos.join(', ')}</p><form method="post" id="memo" onsubmit="sure.showModal(); return false">
          <label>Add a title <input name="title" required></label><label>Due date (optional) <input name="due"></label>
          <button>Create memo</button></form>
        <dialog id="sure">It has no date. <button onclick="memo.submit()">Continue</button></dialog>`,
      ),
    '/wiki.php'({ query }) {
      const id = query.get('id') ?? '';
      return page(
        query.has('do')
          ? `<form method="post"><label>Text <textarea name="text">${data.pages[id]}</textarea></label><button>Save</button></form>`
          : `<p>${data.pages[id]}</p><a href="?id=${id}&do=edit">Edit this page [e]</a>`,
      );
    },
    'POST /wiki.php'(visit) {
      const id = visit.query.get('id') ?? '';
      data.pages[id] = new URLSearchParams(visit.body).get('text') ?? '';
      return redirect(visit, `?id=${id}`);
    },
    '/account': () =>
      page(
        '<h1>Account</h1><form method="post"><label>New password <input type="password" name="word" autocomplete="new-password"></label><button>Change password</button></form>',
      ),
    'POST /account'(visit) {
      const word = new URLSearchParams(visit.body).get('word') ?? '';
      if (word.length > 5) data.password = word;
      return redirect(visit, `/account/done?is=${word.length > 5 ? '' : 'not'}`);
    },
    '/account/done': ({ query }) => page(`<h1>Password ${query.get('is')} changed</h1>`),
    'POST /memos'(visit) {
      data.memos.push(new URLSearchParams(visit.body).get('title') ?? '');
      return redirect(visit, '/memos');
    },
  });
  return { data, site };
}
