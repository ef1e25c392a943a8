import type { Deadline } from '../base/deadline.ts';
import { refusal } from '../base/failure.ts';
import type { Workspace } from '../browser/workspace.ts';
import type { Tool } from '../mcp/tool.ts';
import { Catalogue } from './catalogue.ts';

export class Servers {
  constructor(readonly workspace: Workspace) {}

  /** The tools of `APP` or `APP@VERSION`. Call them with `runTool`. */
  async tools(name: string, _deadline: Deadline): Promise<Tool[]> {
    throw refusal(`${(await Catalogue.current()).server(name).folder} cannot be loaded yet.`);
  }

  async close(): Promise<void> {}
}
