import { serve } from '../dist/runtime.js';
import * as commands from './commands.js';
import { overrides } from './overrides.js';

await serve(new URL('..', import.meta.url), commands, overrides);
