// Suggests names for an app and for a task. The person has the last word.
import { looksGenerated, snakeCase, words } from '../../runtime/base/text.ts';
import { originOf } from '../../runtime/base/urls.ts';
import { Catalogue } from '../../runtime/router/catalogue.ts';
import type { Lesson } from '../infer/infer.ts';
import { isAddingName, isCommandText, isDestructiveText, isWriteName } from '../infer/vocabulary.ts';
import { isAppName } from '../install/publish.ts';
import { isOperationName } from '../names.ts';

/** Says nothing to inference of what a task does. */
export const UNNAMED = 'task';

const SAYS_NOTHING = /^(api|rest|ajax|json|html?|php|aspx?|index|graphql|default|v\d+|www|app|a|an|the|this|selected)$/;

/** The app that is already learned at this origin, or else a name from the host. */
export async function appNameFor(url: string): Promise<string> {
  const { apps } = await Catalogue.current();
  const known = [...apps.values()].findLast(({ entry, shipped }) => !shipped && originOf(entry.url) === originOf(url));
  if (known) return known.name;
  const { hostname, port } = new URL(url);
  const label = hostname.split('.').find((part) => !SAYS_NOTHING.test(part)) ?? '';
  const isPlain = label === 'localhost' || /^\d*$/.test(label) || !isAppName(label);
  const base = isPlain ? ['app', port].filter(Boolean).join('-') : label;
  let name = base;
  for (let copy = 2; apps.get(name)?.shipped === false; copy++) name = `${base}-${copy}`;
  return name;
}

const isNoun = (word: string): boolean =>
  word.length > 2 && !SAYS_NOTHING.test(word) && !looksGenerated(word) && !isCommandText(word);

/** A verb from the controls that were pressed, and a noun from them or from the addresses. */
export function nameFor({ operation: { kind, steps, ending, parameters } }: Lesson): string {
  const pressed = steps.flatMap((step) =>
    step.action === 'click' && typeof step.target.name === 'string' ? step.target.name : [],
  );
  const paths = [
    ...steps.flatMap((step) => (step.action === 'open' ? step.path : [])),
    ending.kind === 'commit' ? (ending.proof.request?.split(' ')[1] ?? '') : '',
  ].map((path) => path.replace(/\?.*|\{\w+\}/g, ''));
  const commands = [...pressed, ...paths.flatMap((path) => path.split('/'))];
  const own = pressed.findLast((text) => isWriteName(text) && !/^(save|update|edit|change)/i.test(text));
  const picksRecord = steps.some((step) => 'target' in step && (step.target?.item ?? step.target?.text));
  const verbOfWrite = pressed.some(isDestructiveText)
    ? 'delete'
    : own && !isAddingName(own)
      ? words(own)[0]
      : commands.some(isAddingName) || !picksRecord
        ? 'create'
        : 'update';
  const isSearch = parameters.some(({ required }) => required) && steps.some(({ action }) => action !== 'click');
  const verb = kind === 'write' ? verbOfWrite : ending.kind === 'download' ? 'download' : isSearch ? 'search' : 'list';
  const noun =
    words(pressed.find((text) => isAddingName(text) && words(text).some(isNoun)) ?? '').findLast(isNoun) ??
    paths.flatMap(words).findLast(isNoun) ??
    'item';
  const singular = noun.replace(/ies$/, 'y').replace(/(?<![su])s$/, '');
  const name = snakeCase(`${verb} ${kind === 'write' ? singular : singular === noun ? `${noun}s` : noun}`);
  return isOperationName(name) ? name : 'do_task';
}
