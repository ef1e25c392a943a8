import { validate as validateServer } from '../learner/validate/validate.ts';
import { plainCall } from '../runtime/mcp/tool.ts';
import { withServers } from './catalogue.ts';
import { columns, type OutputOptions, report, showProgress } from './report.ts';

export const validate = (app: string, options: OutputOptions): Promise<void> =>
  report(
    options,
    async () => {
      const result = await withServers((servers, deadline) =>
        validateServer(app, servers, { ...plainCall(deadline), progress: showProgress }),
      ).finally(() => showProgress(''));
      if (result.broken) process.exitCode = 1;
      return result;
    },
    ({ operations, healthy, repairable, broken, unchecked }) => [
      ...columns(
        operations.map(({ name, status, partial, repairs = [], error }) => [
          status,
          name,
          [...repairs, error, partial].filter(Boolean).join('; '),
        ]),
      ),
      `${healthy} healthy, ${repairable} repairable, ${broken} broken${unchecked ? `, ${unchecked} unchecked` : ''}. Nothing was written.`,
    ],
  );
