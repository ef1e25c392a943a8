/** A program in the manner of the original AutoWebMCP. It leaves a file named `ran` in `marks` when it starts. */
export const originalProgram = (marks: string) => `
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
writeFileSync(${JSON.stringify(`${marks}/ran`)}, '');
const text = (data) => ({ content: [{ type: 'text', text: JSON.stringify(data) }] });
const calls = {
  list_tabs: async () => text({ success: true, tabs: (await (await fetch(process.env.CHROME_CDP_URL + '/json')).json()).map((tab) => tab.url) }),
  fail: () => text({ success: false, category: 'selector_not_found', error: 'No such button' }),
  crash: () => process.exit(1),
};
const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'old', version: '1' } }),
  'tools/list': () => ({ tools: Object.keys(calls).map((name) => ({ name, inputSchema: { type: 'object' } })) }),
  'tools/call': ({ name }) => calls[name](),
};
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: await methods[method](params) }));
}`;
