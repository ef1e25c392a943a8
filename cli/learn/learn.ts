// `webmcp learn URL`: a person records tasks in the browser and reviews them here, and a server is generated.
import { type Generated, generate } from '../../learner/generate.ts';
import { openParameters } from '../../learner/infer/revise.ts';
import { checkAppName } from '../../learner/install/publish.ts';
import { type StoredTrace, waitingTraces } from '../../learner/record/store.ts';
import { checkStartUrl } from '../../learner/session.ts';
import { Classroom } from '../../learner/teach/classroom.ts';
import { Draft } from '../../learner/teach/draft.ts';
import { appNameFor } from '../../learner/teach/naming.ts';
import { tryOut } from '../../learner/teach/trial.ts';
import { Deadline } from '../../runtime/base/deadline.ts';
import { refusal } from '../../runtime/base/failure.ts';
import { callTimeoutMs } from '../../runtime/base/settings.ts';
import { canShowWindows } from '../../runtime/browser/launch/settings.ts';
import { Workspace } from '../../runtime/browser/workspace.ts';
import { readManifest } from '../../runtime/operations/manifest-file.ts';
import { type ExploreOptions, learnByExploring } from './explore.ts';
import { Review, type Verdict } from './review.ts';
import { openTerminal, type Terminal } from './terminal.ts';

const EXIT_INTERRUPTED = 130;

export interface LearnOptions extends ExploreOptions {
  app?: string;
  explore?: boolean;
}

async function usageOf({ app, path, notes = [], skipped = [] }: Generated): Promise<string[]> {
  const { operations } = await readManifest(path);
  const calls = operations.map((operation) => {
    const flags = openParameters(operation).flatMap(({ name, required }) => (required ? `--${name} …` : []));
    return `  ${['webmcp call', app, operation.name, ...flags].join(' ')}`;
  });
  const remarks = [...notes, ...skipped.map((left) => `Left out ${left.path}: ${left.reason}`)];
  return [
    'Call it:',
    ...calls,
    '',
    'Give it to an agent (or claude-desktop, cursor, vscode, codex):',
    '  webmcp setup claude-code',
    ...(remarks.length ? ['', ...remarks] : []),
  ];
}

class Teaching {
  private readonly workspace = new Workspace({
    local: true,
    visible: process.env.BROWSER_MODE?.toLowerCase() !== 'headless',
  });
  private readonly classroom: Classroom;
  private readonly terminal: Terminal;

  constructor(
    private readonly app: string,
    private readonly url: string,
  ) {
    this.classroom = new Classroom(this.workspace, app);
    this.terminal = openTerminal(`Teaching ${app} at ${url}`, () => void this.interrupt());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => void this.interrupt());
  }

  async run(): Promise<void> {
    try {
      if ((await this.reviewEarlier()) !== 'finish') await this.record();
    } finally {
      await this.workspace.close();
      process.stdin.destroy();
    }
    await this.finish();
  }

  private async waiting(): Promise<{ kept: string[]; open: StoredTrace[] }> {
    const { recordings } = await waitingTraces(this.app);
    const kept = recordings.filter(({ trace }) => !trace.review?.isOpen).map(({ trace }) => trace.name);
    return { kept: [...new Set(kept)], open: recordings.filter(({ trace }) => trace.review?.isOpen) };
  }

  private async reviewEarlier(): Promise<Verdict | undefined> {
    const { kept, open } = await this.waiting();
    if (kept.length) this.terminal.say('step', `Kept earlier, and not yet generated: ${kept.join(', ')}.`);
    let verdict: Verdict | undefined;
    for (const stored of open) {
      const when = new Date(stored.trace.recordedAt).toLocaleString();
      this.terminal.say('step', `A recording from ${when} has not been reviewed.`);
      const given = await this.review(new Draft(stored));
      if (verdict !== 'finish') verdict = given;
    }
    return verdict;
  }

  private async record(): Promise<void> {
    const { classroom, terminal } = this;
    await Deadline.run(callTimeoutMs(), (deadline) => classroom.open(this.url, deadline));
    for (let advice = 'sign in if need be, then press Record, do one task, and press Stop'; !classroom.isClosed; ) {
      const coming = classroom.next((await this.waiting()).kept);
      terminal.say('step', `In the browser: ${advice}.`);
      const outcome = await coming;
      if (typeof outcome === 'string') return;
      const draft = new Draft(outcome);
      await draft.avoidReplacing();
      if ((await this.review(draft)) === 'finish') return;
      advice = 'record the next task, or press Finish';
    }
  }

  private review(draft: Draft): Promise<Verdict> {
    return new Review(draft, this.terminal, (lesson, input) =>
      this.classroom.withoutToolbar(() => tryOut(this.app, lesson, input, this.workspace)),
    ).run();
  }

  private async finish(): Promise<void> {
    const { terminal } = this;
    if (!(await this.waiting()).kept.length) return terminal.end('Nothing was kept, so no server was generated.');
    terminal.say('step', 'Generating the server…');
    const generated = await generate(this.app);
    terminal.show(`${generated.app} ${generated.version}`, await usageOf(generated));
    terminal.end(`The server is in ${generated.path}`);
  }

  private async interrupt(): Promise<never> {
    await this.classroom.saved;
    const { kept, open } = await this.waiting();
    const again = `Your recordings are saved. To go on: webmcp learn ${this.url} --app ${this.app}`;
    this.terminal.end(kept.length || open.length ? again : 'Stopped.');
    await this.workspace.close();
    process.exit(EXIT_INTERRUPTED);
  }
}

export async function learn(url: string, options: LearnOptions): Promise<void> {
  checkStartUrl(url);
  const app = checkAppName(options.app ?? (await appNameFor(url)));
  if (options.explore) return learnByExploring(app, url, options);
  if (options.budget || options.approve || options.json)
    throw refusal('--budget, --approve and --json go with --explore.');
  if (!canShowWindows() && !process.env.CHROME_CDP_URL && !process.env.BROWSER_MODE)
    throw refusal(
      'There is no display to show the browser on. Run this on a desktop, set CHROME_CDP_URL to a browser that you can see, or let an agent teach with learn_start.',
    );
  await new Teaching(app, url).run();
}
