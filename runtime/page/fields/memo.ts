/** Remembers `compute`'s answers until the running task yields, before which the page cannot change. */
export function memoized<Key, Answer>(compute: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new Map<Key, Answer>();
  return (key) => {
    if (!answers.size) queueMicrotask(() => answers.clear());
    if (!answers.has(key)) answers.set(key, compute(key));
    return answers.get(key) as Answer;
  };
}
