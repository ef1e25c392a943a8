import { expect, onTestFinished, test } from 'vitest';
import { webmcp } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';

test('a download goes through the proxy, whose password no error shows', async () => {
  const proxy = await startSite({});
  onTestFinished(() => proxy.close());
  const asked: unknown[] = [];
  proxy.server.on('connect', ({ url, headers }, socket) => {
    asked.push([url, headers['proxy-authorization']]);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const env = { HTTPS_PROXY: proxy.url.replace('//', '//ann:Zq7word@'), NO_PROXY: '', no_proxy: '' };
  const { code, stderr } = await webmcp(scratchFolder(), ['install', 'https://files.test/notes.tgz'], { env });
  expect(asked).toEqual([['files.test:443', `Basic ${btoa('ann:Zq7word')}`]]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/could not be downloaded.*403/)]);
  expect(stderr).not.toContain('Zq7word');
});
