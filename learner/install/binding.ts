import { refusal } from '../../runtime/base/failure.ts';
import { quote } from '../../runtime/base/text.ts';
import { originOf } from '../../runtime/base/urls.ts';
import type { Manifest, Step } from '../../runtime/operations/manifest.ts';

export interface Binding {
  app: string;
  url: string;
  /** Origins besides the app's own on which the user lets it give input. */
  allowedOrigins: string[];
}

/** Points someone else's manifest at the user's installation, and at no origin that the user has not named. */
export function bind(
  manifest: Manifest,
  { app, url, allowedOrigins }: Binding,
): { manifest: Manifest; withheldOrigins: string[] } {
  const [before, now] = [originOf(manifest.url), originOf(url)];
  const further = manifest.origins.filter((origin) => ![before, now].includes(originOf(origin)));
  const origins = further.filter((origin) => allowedOrigins.includes(originOf(origin)));

  function bound(step: Step, operation: string): Step {
    if (step.action !== 'open') return step;
    const [, head, path] = /^(https?:\/\/[^/\\?#]*)(.*)$/is.exec(step.path) ?? [];
    if (!head) return step;
    const origin = originOf(head);
    if (origin && (origin === before || origin === now)) return { ...step, path: path || '/' };
    if (origin && allowedOrigins.includes(origin) && !head.includes('{')) return step;
    throw refusal(
      `The operation ${operation} opens ${quote(head)}, which is not the app at ${now}. If that is right, add --allow-origin with that origin.`,
      { consentRequired: true },
    );
  }
  const operations = manifest.operations.map((operation) => ({
    ...operation,
    steps: operation.steps.map((step) => bound(step, operation.name)),
  }));
  return {
    manifest: { ...manifest, app, url, origins, operations },
    withheldOrigins: further.filter((origin) => !origins.includes(origin)),
  };
}
