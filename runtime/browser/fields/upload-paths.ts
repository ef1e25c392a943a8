// Which files may be handed to a page.
import { realpath, stat } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { delimiter, isAbsolute, relative, resolve, sep } from 'node:path';
import { refusal } from '../../base/failure.ts';
import { homeFolder } from '../../base/settings.ts';

export interface LocalFile {
  path: string;
  size: number;
  modifiedAt: number;
}

/** Where Windows and macOS keep what other systems put in dot folders. */
const HIDDEN_IN_HOME = ['AppData', 'Library'];

const resolved = (folder: string): Promise<string> => realpath(folder).catch(() => resolve(folder));

/** The steps from `folder` down to `path`, if it is inside. */
function stepsTo(path: string, folder: string): string[] | undefined {
  const way = relative(folder, path);
  const steps = way.split(sep);
  return isAbsolute(way) || steps[0] === '..' ? undefined : steps;
}

async function isInReach(path: string): Promise<boolean> {
  const extra = (process.env.WEBMCP_UPLOAD_DIRS ?? '').split(delimiter).filter(Boolean);
  const home = await resolved(homedir());
  const usual = [process.cwd(), tmpdir(), ...(process.platform === 'win32' ? [] : ['/tmp'])];
  const folders = await Promise.all([home, ...usual, ...extra].map(resolved));
  // Some clients start their servers in the root folder, which would put every file in reach.
  const isRoot = (folder: string): boolean => folder === resolve(folder, '..') && !extra.includes(folder);
  return folders.some((folder) => {
    const steps = isRoot(folder) ? undefined : stepsTo(path, folder);
    const isAppData = folder === home && HIDDEN_IN_HOME.includes(steps?.[0] ?? '');
    return steps !== undefined && !isAppData && !steps.some((step) => step.startsWith('.'));
  });
}

export async function fileToUpload(given: string): Promise<LocalFile> {
  const refuse = (why: string): never => {
    throw refusal(`${JSON.stringify(given)} cannot be uploaded: ${why}.`);
  };
  const path = await realpath(given.replace(/^~(?=[\\/])/, homedir)).catch(() => refuse('there is no such file'));
  if (stepsTo(path, await resolved(homeFolder()))) refuse("it is in webmcp's own home folder");
  if (!(await isInReach(path)))
    refuse('it is hidden, or outside the working, home and temporary folders. WEBMCP_UPLOAD_DIRS allows more folders');
  const found = await stat(path);
  if (!found.isFile()) refuse('it is not an ordinary file');
  return { path, size: found.size, modifiedAt: found.mtimeMs };
}
