const PROBLEM_WORDS =
  /\b(error|fail(ed|ure)?|invalid|unable|cannot|can't|could ?n[o']t|denied|forbidden|not (be )?(allowed|saved|valid|permitted)|required|already|must|wrong|rejected|too (long|short|many))\b/i;

/** Whether an app's message reads as bad news. `ownTexts` are the caller's words, which it may be repeating. */
export const readsAsProblem = (message: string, ownTexts: string[] = []): boolean =>
  PROBLEM_WORDS.test(
    ownTexts.reduce((rest, own) => (PROBLEM_WORDS.test(own) ? rest.replaceAll(own, ' ') : rest), message),
  );
