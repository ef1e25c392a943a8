import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { uploadFiles } from '../../runtime/browser/fields/upload.ts';
import { fileToUpload } from '../../runtime/browser/fields/upload-paths.ts';
import { scratchFolder } from '../support/scratch.ts';
import { useFormPages } from './form-pages.ts';

const onPage = useFormPages();
const SEND = `<script>const send = async ([file]) => fetch('/sent', { method: 'POST', body: [file.name, file.type, await file.text()] })</script>`;
const TARGETS = {
  'a hidden input': `<input id=target type=file hidden onchange="send(files)">`,
  'a label': `<label id=target for=file>Attach</label><input id=file type=file hidden onchange="send(files)">`,
  'a button with a detached input': `<button id=target onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { send(this.files) } }).click()">Attach</button>`,
  'a drop zone': `<div id=target ondragover="return false" ondrop="send(event.dataTransfer.files); return false">Drop here</div>`,
};

function fileAt(name: string, folder = scratchFolder()) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, 'héllo');
  return path;
}

/** A browser on another machine finds nothing at our paths. */
function hideOurDisk({ driver }) {
  const { session } = driver.tab;
  const send = session.send.bind(session);
  session.send = (method, params) =>
    send(
      method,
      method === 'DOM.setFileInputFiles'
        ? { ...params, files: params.files.map((path) => join(dirname(path), 'elsewhere', 'cv.txt')) }
        : params,
    );
}

afterEach(() => vi.unstubAllEnvs());

test.each(
  Object.keys(TARGETS).flatMap((target) => [
    [target, 'this'],
    [target, 'another'],
  ]),
)('%s gets the file in a browser on %s machine', (target, machine) =>
  onPage(SEND + TARGETS[target], async (form, site) => {
    site.received.length = 0;
    if (machine === 'another') hideOurDisk(form);
    await uploadFiles(form.driver, await form.element('#target'), [fileAt('cv.txt')]);
    await expect
      .poll(() => site.received.map(({ body }) => body), { timeout: 10_000 })
      .toEqual(['cv.txt,text/plain,héllo']);
  }),
);

test.each([
  ['<input id=target type=file accept=".pdf,image/*">', 1, /accepts only/],
  ['<input id=target type=file>', 2, /takes one file/],
  ['<input id=target type=file disabled>', 1, /disabled/],
  ['<p id=target>Just text</p>', 1, /opens no file chooser/],
  [`<p id=target>Just text</p><script>ondragover = ondrop = () => false</script>`, 1, /takes no dropped files/],
  [
    `<input id=target type=file onchange="note.textContent = 'File is too large'"><p id=note class=error></p>`,
    1,
    /rejected.*too large/,
  ],
])('%s refuses %i file(s)', (html, count, cause) =>
  onPage(html, async (form) => {
    const paths = Array.from({ length: count }, () => fileAt('cv.txt'));
    await expect(uploadFiles(form.driver, await form.element('#target'), paths)).rejects.toThrow(cause);
  }),
);

test('a file too large for another machine is refused', () =>
  onPage(TARGETS['a label'], async (form) => {
    const path = fileAt('cv.txt');
    truncateSync(path, 51 * 2 ** 20);
    hideOurDisk(form);
    await expect(uploadFiles(form.driver, await form.element('#target'), [path])).rejects.toThrow(/at most 50 MB/);
  }));

test('only ordinary files within reach are uploaded', async () => {
  const [home, folder] = [scratchFolder(), scratchFolder()];
  vi.stubEnv('WEBMCP_HOME', home);
  const hidden = fileAt('.keys/key.txt', folder);
  symlinkSync(dirname(hidden), join(folder, 'link'), 'junction');
  await expect(fileToUpload(hidden)).rejects.toThrow(/hidden/);
  await expect(fileToUpload(join(folder, 'link', 'key.txt'))).rejects.toThrow(/hidden/);
  await expect(fileToUpload(fileAt('trace.json', home))).rejects.toThrow(/own home/);
  await expect(fileToUpload(folder)).rejects.toThrow(/not an ordinary file/);
  await expect(fileToUpload(join(folder, 'none'))).rejects.toThrow(/no such file/);
  vi.stubEnv('WEBMCP_UPLOAD_DIRS', dirname(hidden));
  expect(await fileToUpload(hidden)).toMatchObject({ size: 6 });
});
