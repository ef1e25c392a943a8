import { expect, it } from 'vitest';
import { toolsForTask } from '../../runtime/router/task.ts';

const offers = Object.entries({
  set_page_title: 0.8,
  add_page: 0.9,
  delete_page: 0.99,
  list_pages: 0.95,
  set_theme: 0.7,
  create_page: 0.6,
  close_issue: 0.9,
}).map(([name, confidence]) => ({
  name,
  confidence,
  description: name.replaceAll('_', ' '),
  inputSchema: { type: 'object' as const, properties: name === 'add_page' ? { name: {}, body: {} } : {} },
}));

it.each([
  ['Update the title to Welcome and add a new page called About', ['add_page', 'set_page_title', 'create_page'], []],
  ['remove the page "Salt and pepper, then more"', ['delete_page'], []],
  ['add a page with the name About and the body Hello', ['add_page', 'create_page'], []],
  ['change the theme, then upload a header image', ['set_theme'], ['upload a header image']],
  ['archive the page', [], ['archive the page']],
  ['add a picture', [], ['add a picture']],
  ['Which pages are there?', ['list_pages'], []],
  ['please close issue 4', ['close_issue'], []],
  ['In the tracker close issue 4', ['close_issue'], []],
  ['theme', ['set_theme'], []],
])('%s', (task, tools, unmatched) => {
  const result = toolsForTask(task, offers);
  expect({ tools: result.tools.map(({ name }) => name), unmatched: result.unmatched }).toEqual({ tools, unmatched });
});
