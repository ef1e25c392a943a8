import { runInNewContext } from 'node:vm';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { messageOf, refusal } from '../base/failure.ts';
import type { Schema } from '../base/schema.ts';
import { clip } from '../base/text.ts';

const CHECK_LIMIT_MS = 1000;

/**
 * Chromium passes a page's tool any input at all. The schema is the page's too, and its patterns or references may
 * take for ever, so the check runs where V8 can stop it.
 */
export function checkPageInput(tool: string, schema: Schema, input: unknown): void {
  const Validator = /draft-0/.test(String(schema.$schema)) ? Ajv : Ajv2020;
  const ajv = new Validator({ strict: false, validateSchema: false, meta: false, inlineRefs: false, logger: false });
  const check = (): string | undefined => {
    const validate = ajv.compile({ ...schema, $async: false });
    return validate(input) ? undefined : ajv.errorsText(validate.errors?.slice(0, 1), { dataVar: 'arguments' });
  };
  const untouched = { step: 'arguments', effect: 'none' };
  let fault: string | undefined;
  try {
    fault = runInNewContext('check()', { check }, { timeout: CHECK_LIMIT_MS });
  } catch (error) {
    throw refusal(`The page's schema for ${tool} cannot be checked: ${clip(messageOf(error), 200)}`, untouched);
  }
  if (fault) throw refusal(`Invalid arguments for ${tool}: ${clip(fault, 300)}.`, untouched);
}
