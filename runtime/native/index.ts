/// <reference types="node" preserve="true" />
// The app kit: what `webmcp-learner/native` exports.
export { type ButtonOptions, button, type CheckboxOptions, checkbox, dialog, list } from './kit/components.ts';
export { box, text } from './kit/elements.ts';
export { type InputOptions, input } from './kit/input.ts';
export { type Signal, signal } from './kit/signal.ts';
export { type TextField, textField } from './kit/text-field.ts';
export { theme } from './kit/theme.ts';
export type * from './kit/types.ts';
export type { NativeServer, ServerOptions } from './server/options.ts';
export { createServer } from './server/server.ts';
