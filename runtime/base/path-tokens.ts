// Tokens in the path of an address. Nothing marks them, and records' ids look much the same, so it takes a word before them.

/** After these, even a UUID is a token. */
const SURE = 'password[-_/]?resets?|reset[-_/]?password|reset|magic[-_]?link|token';
const LIKELY = `verify|verification|confirm|confirmation|activate|activation|invite|invitation|unsubscribe|signed|signature|secret|(?:web)?hook`;
/** Ids, and the fixed words of some webhook services, may stand in between. */
const BETWEEN = String.raw`(?:/(?:services|catch|accept|email|(?=[\w-]{0,39}[\dA-Z])[\w-]{1,40})){0,3}?`;
const AFTER_WORD = new RegExp(
  String.raw`([/_-](?:(${SURE})|${LIKELY})s?(?:[-_](?:email|account|user))?(?:\.[a-z.]{2,40})?)(${BETWEEN}/[\w.~%=:-]{16,2000}(?:/[\w.~%=:-]{1,2000}){0,3})`,
  'g',
);
/** A message that Rails has signed, and a Telegram bot's key. */
const SELF_EVIDENT = /(?<=\/)(eyJ[\w%=-]{8,2000}--[\da-f]{40,128}|bot\d{6,12}:[\w-]{30,50})/g;
const RECORD_ID = /^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{24})$/i;

function isToken(segment: string, isSure: boolean): boolean {
  if (RECORD_ID.test(segment)) return isSure;
  const count = (pattern: RegExp): number => segment.match(pattern)?.length ?? 0;
  const hasMixedDigits = count(/\d[a-z]|[a-z]\d/gi) >= 3;
  // Words that are run together change case too, but have few lone letters.
  const hasMixedCase = count(/[a-z][A-Z]/g) >= 3 && count(/[A-Z][a-z]?(?![a-z])/g) >= 4;
  return segment.length >= 16 && (hasMixedDigits || hasMixedCase) && !/\.[a-z]{2,4}$/.test(segment);
}

export const withoutPathTokens = (text: string, mask: string): string =>
  text.replace(SELF_EVIDENT, mask).replace(AFTER_WORD, (_, word: string, sure: string | undefined, rest: string) => {
    const segments = rest.split('/').map((segment) => (isToken(segment, sure !== undefined) ? mask : segment));
    return word + segments.join('/');
  });
