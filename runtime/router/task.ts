import type { ObjectSchema } from '../base/schema.ts';
import { words } from '../base/text.ts';

/** A tool as `webmcp_route` lists it. `confidence` is null where there is no evidence, as for a page's own tools. */
export interface Offer {
  name: string;
  description: string;
  inputSchema: ObjectSchema;
  confidence: number | null;
}

const FILLER = new Set(
  'a all an also any are as at be by called can for from i in into is it its me my named need of on one our please that the their them these this to us want we with you'.split(
    ' ',
  ),
);
const SAME_VERBS = [
  'add create new make write post insert compose',
  'delete remove drop erase trash discard',
  'edit update change set modify rename replace',
  'list find search show get read look view fetch count which what',
].map((line) => line.split(' '));
/** A tool that scores this share of the best one's score is an alternative to it. */
const NEAR_BEST = 0.75;

const stem = (word: string): string => word.replace(/(?<=...)(ies|ing|ed|es|(?<!s)s|e|y)$/, '');
const VERBS = new Map(SAME_VERBS.flatMap((verbs) => verbs.map((verb) => [stem(verb), verbs[0] as string])));
const COMMON_VERBS = new Set(VERBS.values());

const terms = (text: string): string[] =>
  words(text)
    .filter((word) => !FILLER.has(word))
    .map((word) => VERBS.get(stem(word)) ?? stem(word));

export const byConfidence = (offers: Offer[]): Offer[] =>
  offers.toSorted((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0));

const parameterTerms = ({ inputSchema }: Offer): string[] => Object.keys(inputSchema.properties ?? {}).flatMap(terms);

/** Zero unless the tool does what the clause asks, to the kind of thing that it names. */
function fit(clause: string[], offer: Offer): number {
  const name = terms(offer.name);
  const described = terms(offer.description);
  const known = new Set([...name, ...described, ...parameterTerms(offer)]);
  const actions = [...name.filter((term, index) => index === 0 || COMMON_VERBS.has(term)), described[0]];
  const asked = clause.find((term, index) => COMMON_VERBS.has(term) || (index === 0 && actions.includes(term)));
  const does = asked ? actions.includes(asked) : known.has(clause[0] ?? '') || clause.includes(name[0] ?? '');
  const shared = [...new Set(clause)].filter((term) => known.has(term));
  const about = name.length === 1 || clause.length === 1 || shared.some((term) => term !== asked);
  return does && about ? shared.reduce((score, term) => score + (name.includes(term) ? 4 : 1), 0) : 0;
}

/** The tools for each part of a task, higher confidence first, and the parts that no tool's words cover. */
export function toolsForTask(task: string, offers: Offer[]): { tools: Offer[]; unmatched: string[] } {
  const chosen = new Set<Offer>();
  const unmatched: string[] = [];
  let verb: string[] = [];
  const unquoted = task.replace(/"[^"]*"|“[^“”]*”|(?<!\w)'[^']*'(?!\w)/g, '…');
  for (const part of unquoted.split(/[,;\n]|\.\s|\b(?:and|then)\b/i)) {
    const clause = terms(part);
    const [lead] = clause;
    // "with a title and a text" goes on about the tool before.
    if (!lead || [...chosen].some((offer) => !COMMON_VERBS.has(lead) && parameterTerms(offer).includes(lead))) continue;
    // "add a page and a theme" shares its verb.
    if (/^\s*(an?|the)\s/i.test(part)) clause.unshift(...verb);
    verb = clause.slice(0, 1);
    const scores = offers.map((offer) => fit(clause, offer));
    const best = Math.max(0, ...scores);
    if (best === 0) unmatched.push(part.trim());
    else for (const [index, offer] of offers.entries()) if ((scores[index] ?? 0) >= best * NEAR_BEST) chosen.add(offer);
  }
  return { tools: byConfidence([...chosen]), unmatched };
}
