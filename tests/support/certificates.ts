import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch.ts';

export const hasOpenssl = spawnSync('openssl', ['version']).status === 0;

/** A certificate for these names, from an authority of its own. */
export function certificates(names: string[]) {
  const cwd = scratchFolder();
  const openssl = (line: string) => execFileSync('openssl', line.split(' '), { cwd, stdio: 'ignore' });
  const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes';
  writeFileSync(join(cwd, 'names'), `subjectAltName=${names.map((name) => `DNS:${name}`).join()}`);
  openssl(`req -x509 ${newKey} -keyout ca.key -out ca.pem -subj /CN=Company -days 2`);
  openssl(`req ${newKey} -keyout key.pem -out request.pem -subj /CN=app`);
  openssl('x509 -req -in request.pem -CA ca.pem -CAkey ca.key -set_serial 1 -days 1 -extfile names -out cert.pem');
  return {
    authority: join(cwd, 'ca.pem'),
    key: readFileSync(join(cwd, 'key.pem')),
    cert: readFileSync(join(cwd, 'cert.pem')),
  };
}
