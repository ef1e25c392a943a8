// Tells from an element's features whether the section that it folds is open.
import type { Likeness } from './fingerprint.ts';

const SHUT = /expanded=false|collapsed|hidden|invisible/i;
const OPEN = /expanded(=true)?$|open(ed)?$|(?<!in)visible$|shown?$/i;

const nearStates = (features: Iterable<string>): string[] => [...features].filter((feature) => /^\^?:/.test(feature));

/** Whether what was recorded shut is open now. */
export const hasOpened = ({ features }: Likeness, has: ReadonlySet<string>): boolean =>
  nearStates(features).some((state) => SHUT.test(state) && !has.has(state)) ||
  nearStates(has).some((state) => OPEN.test(state) && !features.includes(state));
