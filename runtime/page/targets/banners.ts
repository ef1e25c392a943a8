// Finds the cookie banner that covers an element, and its least consenting button.
import { words } from '../../base/text.ts';
import { elementOf, idOf } from '../dom/handles.ts';
import { nameOf } from '../dom/names.ts';
import { DIALOGS, isDisabled, isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { closest, contains, elementAt, lineage, queryAll } from '../dom/tree.ts';

const LONGEST_BANNER = 4000;
/** A recipe may be about cookies too. */
const ABOUT_COOKIES =
  /\b(use[sd]?|using|allow|accept|store|need|verwende[nt]|nutz(en|t)|utilis\w+|utiliz\w+|usamos|gebruik\w*)\b.{0,80}\bcookies\b|\bcookies?\b.{0,60}\b(polic|consent|notice|settings|preferences|experience|analytics|advertis|are used|help us)/i;
/** In order of preference. A button that gives consent is never pressed. */
const DECLINING = [
  /^(i )?(reject|decline|refuse|deny|disagree|do not (accept|agree|consent|allow)|don t (accept|allow)|no thanks?( you)?$|no$|continue without)|\b(ablehnen|refuser|rechazar|rifiuta|rejeitar|weigeren)\b|sans accepter/,
  /\b(necessary|essential|required|notwendige|essenzielle|nécessaires|necesarias)\b.*\bonly\b|\b(only|nur|solo|uniquement)\b.*\b(necessary|essential|required|notwendige|essenzielle|nécessaires|necesarias)\b|^(accept|allow|use) (strictly )?(necessary|essential|required)( cookies)?$/,
  /^(close|dismiss|hide|schließen|fermer|cerrar)( (this |the )?(cookie )?(banner|notice|message|dialog))?$|^[×✕✖x]$/,
];
/** Where a notice asks nothing, this only says that it was read. */
const ACKNOWLEDGING = /^(ok(ay)?|got it|ok got it|i understand|understood)$/;
const ASKS_CONSENT = /\b(consent|agree|accept|allow)/i;

export interface BannerButton {
  id: number;
  name: string;
}

function declinerIn(banner: Element): BannerButton | undefined {
  const text = textOf(banner);
  const isForm = queryAll('textarea, input:is([type=text], [type=password], [type=email], :not([type]))', banner).some(
    isVisible,
  );
  if (text.length > LONGEST_BANNER || isForm) return undefined;
  if (!holdersIn(banner).some((holder) => ABOUT_COOKIES.test(pieceOf(holder)) || ABOUT_COOKIES.test(textOf(holder))))
    return undefined;
  const buttons = queryAll('button, a, [role=button], input[type=button], input[type=submit]', banner)
    .filter((button) => isVisible(button) && !isDisabled(button))
    .map((button) => ({ id: idOf(button), name: nameOf(button) }))
    .filter(({ name }) => !/subscri|\bpay|\bbuy|abonn/i.test(name));
  const kinds = ASKS_CONSENT.test(text) ? DECLINING : [...DECLINING, ACKNOWLEDGING];
  return kinds.flatMap((kind) => buttons.filter(({ name }) => kind.test(words(name).join(' ') || name)))[0];
}

const floats = (element: Element): boolean =>
  element.matches(DIALOGS) || /fixed|sticky|absolute/.test(getComputedStyle(element).position);

export const bannersApi = {
  /** The button that declines the banner over this element, or the frame that covers it and may hold one. */
  bannerOver(id: number): (BannerButton & { isFrame?: boolean }) | undefined {
    const element = elementOf(id);
    if (!isVisible(element)) return undefined;
    const { left, top, width, height } = element.getBoundingClientRect();
    const within = (middle: number, size: number): number => Math.max(0, Math.min(size - 1, middle));
    const cover = elementAt(within(left + width / 2, innerWidth), within(top + height / 2, innerHeight));
    const layers = cover ? lineage(cover).filter((at) => !contains(at, element) && floats(at)) : [];
    // A banner may block the page with an empty backdrop, or by making it inert.
    const isBackdrop = layers.length
      ? !layers.some((layer) => textOf(layer))
      : closest(element, '[inert]') !== undefined;
    const others = isBackdrop
      ? holdersIn(undefined, (raw) => /cookie/i.test(raw), 10).flatMap((holder) =>
          lineage(holder).filter((at) => !contains(at, element) && floats(at)),
        )
      : [];
    const button = [...new Set([...layers, ...others])].map(declinerIn).find(Boolean);
    const frame =
      cover?.matches('iframe') && cover !== element ? cover : layers.flatMap((layer) => queryAll('iframe', layer))[0];
    return button ?? (frame && { id: idOf(frame), name: '', isFrame: true });
  },

  bannerButton: (): BannerButton | undefined => (document.body ? declinerIn(document.body) : undefined),
};
