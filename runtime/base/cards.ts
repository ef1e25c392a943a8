// Recognises payment card numbers. Used in Node and in pages.

const DIGIT_RUN = /(?<![\w.-])\d(?:[ -]?\d){14,15}(?![\w-])/g;
const BRANDS = /^((4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13})$/;

export const digitsOf = (text: string): string => text.replace(/\D/g, '');

function isCardNumber(written: string): boolean {
  const digits = digitsOf(written);
  const weigh = (digit: string, place: number): number => Number(place % 2 ? '0246813579'[Number(digit)] : digit);
  return (
    BRANDS.test(digits) &&
    digits.split('').reduceRight((sum, digit, at) => sum + weigh(digit, digits.length - 1 - at), 0) % 10 === 0
  );
}

/** Numbers with a card's length, prefix and check digit, as they are written in the text. */
export const cardNumbersIn = (text: string): string[] =>
  text.length < 15 ? [] : (text.match(DIGIT_RUN)?.filter(isCardNumber) ?? []);
