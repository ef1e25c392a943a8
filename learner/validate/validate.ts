// Checks an installed server against the live app, with a dry run of each operation.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Deadline } from '../../runtime/base/deadline.ts';
import { Failure, refusal } from '../../runtime/base/failure.ts';
import { callTimeoutMs } from '../../runtime/base/settings.ts';
import { type Call, plainCall, runTool, type Tool } from '../../runtime/mcp/tool.ts';
import type { DryOutcome } from '../../runtime/operations/dry-run.ts';
import type { Operation } from '../../runtime/operations/manifest.ts';
import { readManifest } from '../../runtime/operations/manifest-file.ts';
import { BUILT_IN_TOOLS } from '../../runtime/operations/server.ts';
import { Catalogue, isOriginalServer } from '../../runtime/router/catalogue.ts';
import type { Servers } from '../../runtime/router/servers.ts';
import { withStaging } from '../install/staging.ts';
import { sourcesOf } from '../record/store.ts';
import { firstValues, NoValue, type Values, withLiveValue } from './values.ts';

const STATUSES = ['healthy', 'repairable', 'broken', 'unchecked'] as const;
/** A made-up value is replaced once for each record or option that an operation picks. */
const MOST_TRIES = 6;

type Status = (typeof STATUSES)[number];

export interface Verdict {
  name: string;
  status: Status;
  /** What could not be checked. */
  partial?: string;
  repairs?: string[];
  error?: string;
  step?: unknown;
}

export type Validation = { app: string; version: string; operations: Verdict[] } & Record<Status, number>;

function verdictOf(name: string, { repairs, note, rows }: DryOutcome): Verdict {
  const partial = rows?.length === 0 ? 'It found no rows, so the reading of rows was not checked.' : note;
  return { name, status: repairs ? 'repairable' : 'healthy', partial, repairs };
}

async function check(tool: Tool, operation: Operation, first: Values, { deadline }: Call): Promise<Verdict> {
  for (let [values, tries] = [first, 1]; ; tries++) {
    deadline.restart(2 * callTimeoutMs());
    try {
      const tried = Deadline.run(callTimeoutMs(), (own) => runTool(tool, values, { ...plainCall(own), dryRun: true }));
      return verdictOf(tool.name, (await deadline.race(tried)) as DryOutcome);
    } catch (error) {
      const live = tries < MOST_TRIES && withLiveValue(operation, values, Failure.from(error));
      if (!live) throw error;
      values = live;
    }
  }
}

/** What `webmcp validate` and the validate action of `webmcp_manage` do. Each operation has the time of one call. */
export async function validate(name: string, servers: Servers, call: Call): Promise<Validation> {
  const tools = (await servers.tools(name, call.deadline)).filter((tool) => !BUILT_IN_TOOLS.includes(tool.name));
  const { folder } = (await Catalogue.current()).server(name);
  if (isOriginalServer(folder)) throw refusal(`${name} is a program of its own, whose writes cannot be held back.`);
  const { app, version, operations } = await readManifest(folder);
  const sources = await sourcesOf(app, version);
  const verdicts: Verdict[] = [];
  await withStaging(async (scratch) => {
    const file = join(scratch, 'sample.txt');
    await writeFile(file, 'A file for a dry run.\n');
    for (const tool of tools) {
      call.deadline.waitingFor = `the dry run of ${tool.name}`;
      call.progress(`${tool.name} (${verdicts.length + 1} of ${tools.length})`);
      const operation = operations.find((each) => each.name === tool.name);
      try {
        if (!operation) throw new NoValue('It is written by hand, so no values are known for it. Call it with dryRun.');
        const recordings = (Object.hasOwn(sources, tool.name) && sources[tool.name]) || [];
        verdicts.push(await check(tool, operation, await firstValues(app, operation, recordings, file), call));
      } catch (error) {
        const { message, details } = Failure.from(error);
        // These say nothing about the operation, and would be the same for all.
        if (
          details.authRequired ||
          call.deadline.expired ||
          message.includes(' could not be opened: net::ERR_CONNECTION')
        )
          throw error;
        const lacksValue = error instanceof NoValue || details.step === 'start';
        verdicts.push({
          name: tool.name,
          status: lacksValue ? 'unchecked' : 'broken',
          error: message,
          step: details.step,
        });
      }
    }
  });
  const counts = STATUSES.map((status) => [status, verdicts.filter((each) => each.status === status).length]);
  return { app, version, ...(Object.fromEntries(counts) as Record<Status, number>), operations: verdicts };
}
