// An app may remember that a section was opened. Pressing its heading again would shut it.
import type { Target } from './api.d.ts';
import type { Attempt } from './attempt.ts';
import { type Found, look, winnerOf } from './finder.ts';

/** Whether what a click on `heading` brought out in the demonstration is shown already. */
export async function isUnfolded(attempt: Attempt, { ref = '' }: Target, heading: Found): Promise<boolean> {
  if (!heading.hasOpened) return false;
  const [operation, own] = ref.split('.');
  const steps = attempt.operationOf(ref)?.steps ?? [];
  const targets = steps.flatMap((step) => ('target' in step && !step.when ? [step.target] : []));
  const next = targets.find((_, at) => targets[at - 1]?.ref === own);
  const query = next && attempt.queryFor({ role: next.role, ref: `${operation}.${next.ref}` });
  if (!query?.print?.wasFolded || !winnerOf(await look(attempt.driver, query, 0))) return false;
  await attempt.driver.call(heading.frame, 'dropAim');
  return true;
}
