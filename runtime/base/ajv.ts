import { Ajv } from 'ajv';

// Our own schemas are not checked against the meta-schema, which would cost more than all other validation.
export const ajv = new Ajv({ strict: false, validateSchema: false, meta: false, discriminator: true, logger: false });
