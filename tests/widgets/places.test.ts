import { expect, test } from 'vitest';
import { startBrowser } from '../support/browser.ts';
import { startRouter } from '../support/mcp.ts';
import { startSite } from '../support/site.ts';

const field = (label: string) =>
  `<label>${label} <input onchange="fetch('/sent', { method: 'POST', body: '${label}=' + value })"></label>`;
const dropdown = `<div role=combobox aria-label=Plan tabindex=0 onclick="list.hidden = false">Choose</div>
  <div id=list role=listbox hidden><div role=option onclick="list.hidden = true; list.previousElementSibling.textContent = 'Pro';
  fetch('/sent', { method: 'POST', body: 'Plan=Pro' })">Pro</div></div>`;

test('fields are set in frames and in shadow roots of every kind', async () => {
  const chromium = await startBrowser();
  const mcp = await startRouter({ CHROME_CDP_URL: chromium.url });
  const site = await startSite({
    '/': () => `<div id=first></div><div id=second></div>
      <div><template shadowrootmode=closed>${field('Declared')}</template></div>
      <iframe src=/near></iframe><iframe src="http://other.test:${site.port}/far"></iframe>
      <script>
        first.attachShadow({ mode: 'open' }).innerHTML = ${JSON.stringify(field('Open'))};
        second.attachShadow({ mode: 'closed' }).innerHTML = ${JSON.stringify(field('Closed'))};
      </script>`,
    '/near': field('Near'),
    '/far': field('Far') + dropdown,
    'POST /sent': () => ({}),
  });
  try {
    const valuesByLabel = { Open: 'a', Closed: 'b', Declared: 'c', Near: 'd', Far: 'e', Plan: 'Pro' };
    await mcp.must('geometra_connect', { pageUrl: site.url });
    await mcp.must('geometra_wait_for', { role: 'combobox', name: 'Plan' });
    const { body, text } = await mcp.call('geometra_fill_form', { valuesByLabel });
    expect(body.completed, text).toBe(true);
    await expect
      .poll(() => site.received.map((request) => request.body).sort(), { timeout: 10_000 })
      .toEqual(
        Object.entries(valuesByLabel)
          .map((pair) => pair.join('='))
          .sort(),
      );
  } finally {
    await mcp.close();
    await chromium.close();
    site.close();
  }
});
