// Interleaved rounds, and medians with their spread.

export interface Contender {
  name: string;
  /** `ours` is compared with the fastest `peer`. What is only `shown` gives no real input, or is a floor. */
  part: 'ours' | 'peer' | 'shown';
  /** Not timed. */
  prepare?(): Promise<unknown>;
  /** Does the task once, and throws unless it was really done. May return a count of the tokens that it cost. */
  run(): Promise<(() => number) | void>;
}

export interface Spread {
  median: number;
  /** The first and third quartile. */
  low: number;
  high: number;
}

export interface Measured extends Pick<Contender, 'name' | 'part'> {
  ms?: Spread;
  tokens?: number;
  /** Why it could not do the task. */
  error?: string;
}

export interface Rounds {
  rounds?: number;
  /** Timed runs in each round. */
  repeats?: number;
  warmUps?: number;
}

export function spreadOf(samples: number[]): Spread {
  const sorted = samples.toSorted((a, b) => a - b);
  const quantile = (share: number): number => {
    const at = (sorted.length - 1) * share;
    return ((sorted[Math.floor(at)] as number) + (sorted[Math.ceil(at)] as number)) / 2;
  };
  return { median: quantile(0.5), low: quantile(0.25), high: quantile(0.75) };
}

/** Contenders take turns, starting with another in each round, so that a noisy moment is shared. */
export async function measure(
  contenders: Contender[],
  { rounds = 3, repeats = 5, warmUps = 1 }: Rounds = {},
): Promise<Measured[]> {
  const records = contenders.map((contender) => ({ contender, times: [] as number[], tokens: 0, error: '' }));
  for (let round = 0; round < rounds; round++) {
    const first = round % records.length;
    for (const record of [...records.slice(first), ...records.slice(0, first)]) {
      try {
        for (let run = round ? 0 : -warmUps; run < repeats && !record.error; run++) {
          await record.contender.prepare?.();
          const start = performance.now();
          const tokens = await record.contender.run();
          if (run >= 0) record.times.push(performance.now() - start);
          record.tokens ||= typeof tokens === 'function' ? tokens() : 0;
        }
      } catch (error) {
        record.error = String(error);
      }
    }
  }
  return records.map(({ contender: { name, part }, times, tokens, error }) =>
    error ? { name, part, error } : { name, part, ms: spreadOf(times), tokens: tokens || undefined },
  );
}
