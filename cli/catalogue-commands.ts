import type { Command } from 'commander';

const reading = (): Promise<typeof import('./catalogue.ts')> => import('./catalogue.ts');
const changing = (): Promise<typeof import('./install.ts')> => import('./install.ts');

/** Declares the commands that read and change the catalogue. */
export function addCatalogueCommands(program: Command): void {
  const command = (usage: string, description: string): Command =>
    program.command(usage).description(description).option('--json', 'print the result as JSON');

  command('list', 'list the catalogued apps').action(async (options) => (await reading()).list(options));
  command('show <app>', "show an app's versions and tools").action(async (app, options) =>
    (await reading()).show(app, options),
  );
  command('route <url>', 'show which tools an address gets')
    .option('--task <text>', 'keep the tools that match this task')
    .option('--open', 'with no learned server, open the page to look for its own WebMCP tools')
    .action(async (url, options) => (await reading()).route(url, options));
  command('install <source>', 'install a server from a .tgz, a folder, an https or git URL, or by name')
    .option('--url <url>', 'the address of your installation of the app')
    .option('--as <name>', 'install it under another name')
    .option('--sha256 <hex>', 'the hash that the .tgz must have')
    .option('--allow-code', 'agree to run hand-written code that comes with it')
    .option(
      '--allow-origin <origin>',
      'let it give input on a further origin; may be repeated',
      (origin, before?: string[]) => [...(before ?? []), origin],
    )
    .action(async (source, options) => (await changing()).install(source, options));
  for (const [name, argument, description] of [
    ['remove', 'app', 'remove an app, or one version of it (APP@VERSION)'],
    ['pack', 'app', "write an app's server as a .tgz in the working folder"],
    ['use', 'app@version', 'switch an app to another of its versions'],
    ['build', 'app', "rebuild an app's server after a hand edit"],
  ] as const) {
    command(`${name} <${argument}>`, description).action(async (app, options) =>
      (await changing())[name](app, options),
    );
  }
}
