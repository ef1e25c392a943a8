// The terminal's half of `webmcp learn`: the person checks and corrects what was inferred from one recording.
import type { Lesson } from '../../learner/infer/infer.ts';
import { exampleOf, openParameters } from '../../learner/infer/revise.ts';
import { sayEnding, shownSteps } from '../../learner/infer/summary.ts';
import type { Draft } from '../../learner/teach/draft.ts';
import { Failure } from '../../runtime/base/failure.ts';
import { clip } from '../../runtime/base/text.ts';
import type { Result } from '../../runtime/mcp/tool.ts';
import type { Parameter } from '../../runtime/operations/manifest.ts';
import { isRowList } from '../call/print.ts';
import { typedValue } from '../call/values.ts';
import { columns } from '../report.ts';
import type { Choice, Terminal } from './terminal.ts';

const SHOWN_ROWS = 5;

export type Verdict = 'keep' | 'finish' | 'later' | 'discard';
type Change = 'try' | 'name' | 'describe' | 'rename' | 'constant' | 'parameter' | 'drop';

export type Trial = (lesson: Lesson, input: object) => Promise<Result>;

const shown = (value: unknown): string => (value === undefined ? '' : clip(JSON.stringify(value), 48));

function linesOf(lesson: Lesson): string[] {
  const { description, kind, parameters, ending, confidence } = lesson.operation;
  const indented = (rows: string[][]): string[] => columns(rows).map((line) => `  ${line}`);
  const wasUsed = ({ name, required }: Parameter): boolean => required || exampleOf(lesson, name) !== undefined;
  const rows = parameters.filter(wasUsed).map(({ name, type, required, fixed, kind: sort }) => {
    const example = sort === 'secret' ? '(never stored)' : shown(exampleOf(lesson, name));
    return [name, type, fixed ? 'constant' : required ? 'required' : 'optional', example];
  });
  const others = parameters.filter((parameter) => !wasUsed(parameter)).map(({ name }) => name);
  return [
    `${description} A ${kind}, with confidence ${confidence}.`,
    '',
    parameters.length ? 'Parameters' : 'No parameters',
    ...indented(rows),
    ...(others.length ? [`  Also optional: ${others.join(', ')}`] : []),
    '',
    'Steps',
    ...indented(shownSteps(lesson).map((step, index) => [String(index + 1), step])),
    '',
    kind === 'write' ? 'Proof of effect' : 'Result',
    `  ${sayEnding(ending)}`,
  ];
}

export class Review {
  constructor(
    private readonly draft: Draft,
    private readonly terminal: Terminal,
    private readonly trial: Trial,
  ) {}

  async run(): Promise<Verdict> {
    const { draft, terminal } = this;
    await this.show();
    for (;;) {
      const choice = await terminal.choose('What next?', this.menu(), draft.inferred.lesson ? 'keep' : 'later');
      if (choice === 'discard') await draft.discard();
      if (choice === 'keep' || choice === 'finish') await this.keep();
      if (choice === 'keep' || choice === 'finish' || choice === 'later' || choice === 'discard') return choice;
      const before = draft.trace;
      try {
        if (choice) await this.carryOut(choice);
      } catch (error) {
        const { message, details } = Failure.from(error);
        if (details.isFatal) throw error;
        terminal.say('error', typeof details.effect === 'string' ? `${message} (effect: ${details.effect})` : message);
      }
      if (draft.trace !== before) await this.show();
    }
  }

  private async show(): Promise<void> {
    const { inferred, trace, steps } = this.draft;
    const recorded = steps.filter(({ isDropped }) => !isDropped).map(({ text }) => `  ${text}`);
    const lines = inferred.lesson
      ? linesOf(inferred.lesson)
      : ['This cannot be learned as it is.', inferred.problem, '', 'Recorded', ...recorded];
    this.terminal.show(trace.name, lines);
    const { note, demonstrations = 1 } = (await this.draft.outlook()) ?? {};
    if (note) this.terminal.say('warn', `${note} To keep both, rename it.`);
    else if (demonstrations > 1)
      this.terminal.say('step', `Under this name it merges with the ${trace.name} that you showed before.`);
  }

  private menu(): Choice<Verdict | Change>[] {
    const { inferred, steps } = this.draft;
    const { lesson } = inferred;
    const all: Array<[Verdict | Change, string, unknown]> = [
      ['keep', 'Keep it, and teach another task', lesson],
      ['finish', 'Keep it, and generate the server', lesson],
      ['try', 'Try it with other values', lesson],
      ['name', 'Rename it', true],
      ['describe', 'Describe it for agents', lesson],
      ['rename', 'Rename a parameter', lesson?.operation.parameters.length],
      ['constant', 'Turn a parameter into a constant', this.withExamples().length],
      ['parameter', 'Turn a constant into a parameter', lesson],
      ['drop', 'Drop a step, or bring one back', steps.length],
      ['later', 'Decide next time', true],
      ['discard', 'Discard it', true],
    ];
    return all.filter(([, , applies]) => applies).map(([value, label]) => ({ value, label }));
  }

  private async carryOut(change: Change): Promise<void> {
    const { draft, terminal } = this;
    const lesson = draft.inferred.lesson as Lesson;
    const withAnswer = async <T>(answer: Promise<T | undefined>, act: (given: T) => Promise<void>): Promise<void> => {
      const given = await answer;
      if (given !== undefined) await act(given);
    };
    switch (change) {
      case 'try':
        return this.tryOut(lesson);
      case 'name':
        return withAnswer(terminal.ask('Name, as verb_noun', draft.trace.name), (name) => draft.rename(name));
      case 'describe':
        return withAnswer(terminal.ask('What does it do?', draft.trace.description), (text) => draft.describe(text));
      case 'rename':
        return withAnswer(this.chooseParameter(lesson.operation.parameters), (name) =>
          withAnswer(terminal.ask('New name', name), (to) => draft.renameParameter(name, to)),
        );
      case 'constant':
        return withAnswer(this.chooseParameter(this.withExamples()), async (name) => {
          await draft.setConstant(name, true);
          terminal.say('warn', "Its value will be in the server's folder, for anyone you share that with.");
        });
      case 'parameter':
        return this.makeParameter(lesson);
      case 'drop': {
        const { steps } = draft;
        const choices = steps.map(({ text, isDropped }, at) => ({
          value: String(at + 1),
          label: isDropped ? `${text} (dropped)` : text,
        }));
        return withAnswer(terminal.choose('Which step?', choices), (number) =>
          draft.toggleStep(steps[Number(number) - 1]?.index as number),
        );
      }
    }
  }

  /** A file's example is only its name, which would not do as a path. */
  private withExamples(): Parameter[] {
    const { lesson } = this.draft.inferred;
    if (!lesson) return [];
    return openParameters(lesson.operation).filter(
      ({ name, kind }) => kind !== 'file' && exampleOf(lesson, name) !== undefined,
    );
  }

  private chooseParameter(parameters: Parameter[]): Promise<string | undefined> {
    const lesson = this.draft.inferred.lesson as Lesson;
    const choices = parameters.map(({ name }) => ({ value: name, label: name, hint: shown(exampleOf(lesson, name)) }));
    return this.terminal.choose('Which parameter?', choices);
  }

  private async makeParameter({ operation }: Lesson): Promise<void> {
    const { draft, terminal } = this;
    const fixed = operation.parameters.filter((parameter) => parameter.fixed);
    const choices = [
      ...fixed.map(({ name, default: value }) => ({ value: name, label: name, hint: shown(value) })),
      ...draft.constants.map((text) => ({ value: text, label: shown(text) })),
    ];
    if (!choices.length) return terminal.say('warn', 'It has no constant that could be a parameter.');
    const chosen = await terminal.choose('Which constant?', choices);
    if (chosen === undefined) return;
    if (fixed.some(({ name }) => name === chosen)) return draft.setConstant(chosen, false);
    const name = await terminal.ask('Name of the parameter', 'name');
    if (name !== undefined) await draft.makeParameter(chosen, name);
  }

  private async tryOut(lesson: Lesson): Promise<void> {
    const { terminal } = this;
    const input: Record<string, unknown> = {};
    for (const { name, type, required, kind } of openParameters(lesson.operation)) {
      const example = exampleOf(lesson, name);
      if (!required && example === undefined) continue;
      const question = type === 'array' ? `${name}, as a JSON list` : name;
      const suggestion = Array.isArray(example) ? JSON.stringify(example) : String(example ?? '');
      const text = await (kind === 'secret' ? terminal.askSecret(name) : terminal.ask(question, suggestion));
      if (text === undefined) return;
      input[name] = typedValue(name, { type }, [text]);
    }
    const choices: Choice[] = [
      { value: 'yes', label: 'Yes, run it' },
      { value: 'no', label: 'No' },
    ];
    const isWrite = lesson.operation.kind === 'write';
    if (isWrite && (await terminal.choose('This really changes data in the app. Go on?', choices)) !== 'yes') return;
    terminal.say('step', 'Running it in the browser…');
    const { rows, success: _, ...rest } = await this.trial(lesson, input);
    const details = isRowList(rows) ? rows.slice(0, SHOWN_ROWS) : Object.values(rest).some(Boolean) ? [rest] : [];
    const headline = isRowList(rows) ? `It worked. Rows: ${rows.length}.` : 'It worked.';
    terminal.say('success', [headline, ...details.map((row) => clip(JSON.stringify(row), 200))].join('\n'));
  }

  private async keep(): Promise<void> {
    await this.draft.keep();
    const { name } = this.draft.trace;
    const merged = await this.draft.outlook();
    if (merged && merged.demonstrations > 1) this.terminal.show(`${name}, merged`, linesOf(merged.lesson));
    this.terminal.say('success', `Kept ${name}.`);
  }
}
