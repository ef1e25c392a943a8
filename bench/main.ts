// npm run bench [-- NAME…]: runs the suites in bench/suites, each of which exports `run`.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename } from 'node:path';

const known = readdirSync('bench/suites').map((file) => basename(file, '.ts'));
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = names.filter((name) => !known.includes(name));
if (unknown.length) {
  console.error(`There is no suite named ${unknown.join(', ')}. The suites are ${known.join(', ')}.`);
  process.exit(1);
}

execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}, ${process.platform}`);
for (const name of names) {
  const suite: { run(): Promise<void> } = await import(`./suites/${name}.ts`);
  console.log(`\n# ${name}`);
  await suite.run();
}
