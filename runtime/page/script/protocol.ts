export const SCRIPT_BINDING = 'webmcpRequest';

export interface ScriptRequest {
  /** Which script is asking: a timer of an earlier one may still fire. */
  run: number;
  id: number;
  name: string;
  args: unknown[];
}

export interface ScriptAnswer {
  value?: unknown;
  failure?: { error?: unknown };
}
