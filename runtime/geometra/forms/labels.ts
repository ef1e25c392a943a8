// Which labels a caller's label may mean, and how surely.
import { tidy, words } from '../../base/text.ts';
import { closenessTo, WHOLE_WORDS } from '../../page/model/closeness.ts';

export interface Named {
  label: string;
  aliases: string[];
}

export interface Likeness {
  matchMethod: 'id' | 'exact' | 'alias' | 'fuzzy';
  confidence: number;
}

const SYNONYMS = [
  'email,email address',
  'phone,phone number,telephone,telephone number,tel',
  'first name,given name,forename',
  'last name,family name,surname',
  'name,full name,your name',
  'zip,zip code,postal code,postcode,zip postal code',
  'resume,cv,resume cv,curriculum vitae',
  'date of birth,birth date,birthday,dob',
  'linkedin,linkedin url,linkedin profile,linkedin profile url',
  'website,website url,web site',
  'company,company name,organization,organisation',
].map((family) => family.split(',').map((name) => name.replaceAll(' ', '')));

/** Without case, accents, spacing, punctuation and remarks on being required. `C++` and `C#` stay apart. */
const plain = (label: string): string =>
  tidy(label)
    .toLowerCase()
    .replace(/\((optional|required)\)/g, '')
    .normalize('NFD')
    .replace(/(?<=\p{Script=Latin})\p{M}+|[^\p{L}\p{M}\p{N}+#]/gu, '');

/** The candidates that fit best, which may be several. `exact` allows only the label itself. */
export function bestNamed<Candidate extends Named>(
  candidates: Candidate[],
  wanted: string,
  exact = false,
): ({ best: Candidate[] } & Likeness) | undefined {
  const [written, key, grade] = [tidy(wanted), plain(wanted), closenessTo(wanted)];
  const family = SYNONYMS.find((names) => names.includes(key)) ?? [];
  const ways: Array<[Likeness['matchMethod'], number, (candidate: Candidate) => boolean]> = [
    ['exact', 1, ({ label }) => label === written],
    ['exact', 0.95, ({ label }) => key !== '' && plain(label) === key],
    ['alias', 0.85, ({ label }) => family.includes(plain(label))],
    ['alias', 0.8, ({ aliases }) => key !== '' && aliases.some((alias) => plain(alias) === key)],
    ['fuzzy', 0.5, ({ label }) => grade(label) <= WHOLE_WORDS],
  ];
  for (const [matchMethod, floor, fits] of exact ? ways.slice(0, 2) : ways) {
    const best = candidates.filter(fits);
    if (!best[0]) continue;
    // The more of a longer label the caller gave, the surer the match; it always stays below 0.7.
    const share = matchMethod === 'fuzzy' ? words(wanted).length / Math.max(1, words(best[0].label).length) : 0;
    return { best, matchMethod, confidence: Math.round((floor + Math.min(share, 1) * 0.19) * 100) / 100 };
  }
  return undefined;
}
