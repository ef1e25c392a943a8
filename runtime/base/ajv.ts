import { Ajv } from 'ajv';

// Each schema is used a few times at most, so compiling costs more than validating. Ours are not checked against the
// meta-schema, and their code is neither inlined nor optimised.
export const ajv = new Ajv({
  strict: false,
  validateSchema: false,
  meta: false,
  discriminator: true,
  logger: false,
  inlineRefs: false,
  code: { optimize: false },
});
