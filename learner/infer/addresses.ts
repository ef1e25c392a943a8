// Addresses with the demonstration's ids and values taken out.
import { refusal } from '../../runtime/base/failure.ts';
import { isMasked } from '../../runtime/base/secrets.ts';
import { essence, looksGenerated, words } from '../../runtime/base/text.ts';
import { decoded } from '../../runtime/operations/address.ts';
import { TextIndex } from '../text-index.ts';
import type { Parameters } from './parameters.ts';

/** Numbers under these keys set up a view, and name no document. */
const VIEW_KEY =
  /^(p|page|per_?page|page_?size|limit|offset|size|start|rows|v|version|tab|step|o|sort|order|zoom|org_?id|server|lang|\w*year)$/i;
/** In an app with one address, these keys say what a request does. */
const DISPATCH_KEY =
  /^(action|controller|do|op|cmd|command|method|_method|module|task|mode|route|r|act|a|c|fn|operation(name)?|_?action_?\w*)$/i;

const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/(?<!s)s$/, '');

/** Each part of an address, with the word that says what it is. `rewrite` returns its replacement, or nothing to drop a query pair. */
function rewritten(url: URL, rewrite: (value: string, key: string, isQuery: boolean) => string | undefined): string {
  const braces = (text: string): string => text.replace(/[{}]/g, encodeURIComponent);
  const path = (text: string): string =>
    text
      .split('/')
      .map((part, index, parts) => (part && rewrite(braces(part), parts[index - 1] ?? '', false)) ?? part)
      .join('/');
  const query = (text: string): string => {
    const pairs = text
      .split('&')
      .filter(Boolean)
      .flatMap((pair) => {
        const [key = '', ...rest] = braces(pair).split('=');
        const value = rest.length ? rewrite(rest.join('='), key, true) : '';
        return value === undefined ? [] : rest.length ? `${key}=${value}` : key;
      });
    return pairs.length ? `?${pairs.join('&')}` : '';
  };
  const [route = '', routeQuery = ''] = url.hash.slice(1).split('?');
  return path(url.pathname) + query(url.search.slice(1)) + (url.hash ? `#${path(route)}${query(routeQuery)}` : '');
}

const readable = (value: string, isQuery: boolean): string => decoded(isQuery ? value.replaceAll('+', ' ') : value);

const isId = (value: string, key: string, isQuery: boolean): boolean =>
  looksGenerated(value) && !(isQuery && (VIEW_KEY.test(key) || (/^[01]$/.test(value) && !/id$/i.test(key))));

/** The path that an operation opens. In its first, an id is the open document's. In a later one, it is refused. */
export function pathTemplate(address: string, origin: string, parameters: Parameters, isStart: boolean): string {
  const url = new URL(address);
  const template = rewritten(url, (raw, key, isQuery) => {
    const value = readable(raw, isQuery);
    const isToken = isMasked(value);
    if (isToken && isQuery) return undefined;
    const known = (
      isToken
        ? parameters.hinted((example, { uses }) => !uses.size && example.length >= 16 && looksGenerated(example), key)
        : parameters.having(value, (example, { type }) => example === value && type !== 'array', key)
    )?.draft;
    if (!known && !isToken && !isId(value, key, isQuery)) return raw;
    if (!known && !isStart)
      throw refusal(
        `The demonstration went straight to ${url.pathname}, whose id cannot be replayed. Get there by clicking, or name the id in "values".`,
      );
    const noun = isQuery ? key.replace(/_?id$/i, '') : singular(key);
    const draft =
      known ??
      parameters.add(`${noun.length > 2 && !looksGenerated(noun) ? noun : 'document'} id`, {
        example: isToken ? undefined : value,
        kind: 'document',
        required: false,
      });
    const description =
      draft.kind === 'document'
        ? 'The id in the address. Default: that of the open tab'
        : 'As it stands in the address';
    const { param } = parameters.use(draft, 'address', description);
    return `{${param}}`;
  });
  return url.origin === origin ? template : url.origin + template;
}

/** The address with known parameters put in, unless it holds an id or a token that could not be replayed. */
export function replayablePath(address: string, origin: string, parameters: Parameters): string | undefined {
  const url = new URL(address);
  let isReplayable = url.origin === origin;
  const template = rewritten(url, (raw, key, isQuery) => {
    const value = readable(raw, isQuery);
    const known = parameters.having(
      value,
      (example, { uses, type }) =>
        example === value && type !== 'array' && (uses.has('address') || (isQuery && uses.has('typed'))),
      key,
    );
    if (!known && (isMasked(value) || isId(value, key, isQuery))) isReplayable = false;
    return known ? `{${known.draft.name}}` : raw;
  });
  return isReplayable ? template : undefined;
}

const phraseOf = (text: string): string => ` ${words(text).join(' ')} `;

export const isAmong = (text: string, texts: TextIndex<string>): boolean =>
  texts.within(text).some((each) => essence(each) === essence(text));

/** A path in which every segment that may differ for another record is `*`. `variable` are the texts and ids of the records. */
export function pathShape(
  address: string,
  variable: TextIndex<string> = TextIndex.of([]),
  keep: (segment: string) => string | undefined = () => undefined,
): string {
  const url = new URL(address);
  const isRecords = (text: string): boolean => essence(text) !== '' && isAmong(text, variable);
  const shape = url.pathname.split('/').map((segment) => {
    const text = decoded(segment);
    const isVariable =
      isMasked(text) ||
      looksGenerated(text.replace(/\.\w{2,5}$/, '')) ||
      /^\d+[-_.]|[-_:]\d+$/.test(text) ||
      isRecords(text) ||
      variable.within(text).some((each) => essence(each).length > 3 && phraseOf(text).includes(phraseOf(each)));
    return keep(text) ?? (isVariable && !/^v\d$/.test(text) ? '*' : segment.replace(/[{}]/g, encodeURIComponent));
  });
  const dispatch = [...url.searchParams].filter(
    ([key, value]) => DISPATCH_KEY.test(key) && /^[a-z][a-z_./-]*$/i.test(value) && !isRecords(value),
  );
  return shape.join('/') + (dispatch.length ? `?${new URLSearchParams(dispatch).toString()}` : '');
}
