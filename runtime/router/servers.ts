import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Deadline } from '../base/deadline.ts';
import { type Failure, refusal } from '../base/failure.ts';
import type { Workspace } from '../browser/workspace.ts';
import type { Call, Result, Tool } from '../mcp/tool.ts';
import { toolsOf } from '../operations/declarations.ts';
import { loadServer } from '../operations/load.ts';
import type { Manifest } from '../operations/manifest.ts';
import { readManifest } from '../operations/manifest-file.ts';
import { confidenceIn } from '../operations/proved.ts';
import { BUILT_IN_TOOLS } from '../operations/server.ts';
import { Catalogue, type CataloguedServer, fileStamp, holdsServer, isOriginalServer } from './catalogue.ts';
import { byConfidence, type Offer } from './task.ts';
import { versionOf } from './versions.ts';

/** What the router needs of the learner, which it may not import. */
export interface Upkeep {
  /** Installs a catalogued server that is not on this machine. */
  download(server: CataloguedServer): Promise<void>;
  rebuild(folder: string): Promise<void>;
  validate(app: string, servers: Servers, call: Call): Promise<Result>;
}

export interface OpenServer {
  tools: Tool[];
  confidenceOf(tool: string): number | null;
  usable(): boolean;
  close?(): Promise<void>;
}

export const consentNeeded = (what: string, source: string): Failure =>
  refusal(
    `${what}, which would run with all your rights. If you trust it, run: webmcp install ${source} --allow-code`,
    { consentRequired: true },
  );

const builtFile = (folder: string): string => join(folder, 'dist', 'commands.js');

const unbound = (app: string): Failure =>
  refusal(`${app} is not bound to an address. Run: webmcp install ${app} --url URL`);

function learnedServer({ app, operations }: Manifest, tools: Tool[]): OpenServer {
  const byName = new Map(operations.map((operation) => [operation.name, operation]));
  const confidenceOf = (tool: string): number | null => {
    const operation = byName.get(tool);
    return operation ? confidenceIn(app, operation) : null;
  };
  return { tools, confidenceOf, usable: () => true };
}

const offersOf = (server: OpenServer): Offer[] =>
  byConfidence(
    server.tools
      .filter(({ name }) => !BUILT_IN_TOOLS.includes(name))
      .map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema,
        confidence: server.confidenceOf(name),
      })),
  );

/** The catalogue's servers as one client uses them: fetched and loaded on first use, and again after a change. */
export class Servers {
  private readonly opened = new Map<string, { stamp: string; server: Promise<OpenServer> }>();
  private readonly chores = new Map<string, Promise<void>>();

  constructor(
    readonly workspace: Workspace,
    readonly upkeep: Upkeep,
  ) {}

  /** The tools of `APP` or `APP@VERSION`. Call them with `runTool`. */
  async tools(name: string, deadline: Deadline): Promise<Tool[]> {
    return (await this.open(await this.present(name, deadline), deadline)).tools;
  }

  /** The app's own operations, higher confidence first, and apart from them the tools that every server has. */
  async offers(name: string, deadline: Deadline): Promise<{ version: string; tools: Offer[]; builtIn: string[] }> {
    const server = await this.present(name, deadline);
    const open = await this.open(server, deadline);
    const builtIn = open.tools.map((tool) => tool.name).filter((tool) => BUILT_IN_TOOLS.includes(tool));
    return { version: versionOf(server.entry), tools: offersOf(open), builtIn };
  }

  /** The operations of any catalogued app, even one that we ship and that cannot run before it is bound. */
  async preview(name: string, deadline: Deadline): Promise<Offer[]> {
    const { app, folder } = (await Catalogue.current()).server(name);
    if (!app.shipped) return (await this.offers(name, deadline)).tools;
    const manifest = await readManifest(folder);
    const operations = manifest.operations.map((learned) => ({
      ...learned,
      learned,
      run: () => Promise.reject(unbound(name)),
    }));
    return offersOf(learnedServer(manifest, toolsOf({ manifest, operations, workspace: this.workspace })));
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.opened.values()].map(async ({ server }) => (await server).close?.()));
  }

  /** The server, once it is in the user's own folder and ready to run. */
  private async present(name: string, deadline: Deadline): Promise<CataloguedServer> {
    let server = (await Catalogue.current()).server(name);
    const { app } = server;
    if (app.shipped && !app.entry.url) throw unbound(app.name);
    if (app.shipped || !holdsServer(server.folder)) {
      deadline.waitingFor = `${app.name} to be downloaded`;
      await deadline.race(this.once(server.folder, () => this.upkeep.download(server)));
      server = (await Catalogue.current()).server(name);
    }
    const { folder, entry } = server;
    if (isOriginalServer(folder)) {
      if (!entry.codeAllowed) throw consentNeeded(`${app.name} is a program made by the original AutoWebMCP`, name);
    } else if (!existsSync(builtFile(folder))) {
      deadline.waitingFor = `${app.name} to be built`;
      await deadline.race(this.once(folder, () => this.upkeep.rebuild(folder)));
    }
    return server;
  }

  /** Calls that arrive together, or follow one that timed out, share the work. */
  private once(folder: string, work: () => Promise<void>): Promise<void> {
    const chore = this.chores.get(folder) ?? work().finally(() => this.chores.delete(folder));
    this.chores.set(folder, chore);
    return chore;
  }

  private async open(catalogued: CataloguedServer, deadline: Deadline): Promise<OpenServer> {
    const { folder, entry } = catalogued;
    const stamp = [entry.url, fileStamp(join(folder, 'manifest.json')), fileStamp(builtFile(folder))].join();
    const known = this.opened.get(folder);
    const before = known && (await deadline.race(known.server.catch(() => undefined)));
    if (before?.usable() && known?.stamp === stamp) return before;
    if (this.opened.get(folder) !== known) return this.open(catalogued, deadline);
    void before?.close?.();
    const server = this.load(catalogued, deadline);
    this.opened.set(folder, { stamp, server });
    return deadline.race(server);
  }

  private async load(server: CataloguedServer, deadline: Deadline): Promise<OpenServer> {
    if (isOriginalServer(server.folder))
      return (await import('./original.ts')).openOriginal(server, this.workspace, deadline);
    const { manifest, tools } = await loadServer(server.folder, this.workspace, { url: server.entry.url });
    return learnedServer(manifest, tools);
  }
}
