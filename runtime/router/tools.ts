import type { Tool } from '../mcp/tool.ts';
import type { ManageInput } from './manage.ts';
import type { CallInput, RouteInput, Router } from './router.ts';

const text = { type: 'string' };
const name = { type: 'string', minLength: 1, maxLength: 8000 };

/** `router` is asked for by the first call, so that listing the tools loads none of the engine. */
export function routerTools(router: () => Promise<Router>): Tool[] {
  const route: Tool<RouteInput> = {
    name: 'webmcp_route',
    description:
      "Call this before acting on any web app. Returns the best tools for a URL. tier is learned (an installed server) or page (the page's own WebMCP tools), both run with webmcp_call, or generic (use geometra_*).",
    inputSchema: {
      type: 'object',
      properties: {
        url: { ...text, maxLength: 8000, description: 'Default: the current tab' },
        task: {
          ...text,
          maxLength: 4000,
          description: 'What you want done. Keeps the matching tools and names the gaps',
        },
        app: { ...text, description: 'An app by name, such as one of otherApps, instead of a url' },
      },
      additionalProperties: false,
    },
    annotations: { readOnlyHint: true },
    run: async (input, { deadline }) => (await router()).route(input, deadline),
  };
  const call: Tool<CallInput> = {
    name: 'webmcp_call',
    description:
      'Run a tool that webmcp_route listed, in the same tab as the geometra_* tools. A learned app also has health_check, get_page_state, show_scripts and run_script({script}), in which each tool is an async function: use it for batches. After a failure, call again only if effect is "none".',
    inputSchema: {
      type: 'object',
      properties: {
        app: { ...name, description: 'As webmcp_route gave it' },
        tool: name,
        arguments: { type: 'object' },
        dryRun: { type: 'boolean', description: 'Try a learned tool with every write blocked' },
      },
      required: ['app', 'tool'],
      additionalProperties: false,
    },
    run: async (input, context) => (await router()).call(input, context),
  };
  const manage: Tool<ManageInput> = {
    name: 'webmcp_manage',
    description:
      'status: the browser and the installed apps. relaunch: start afresh when the browser is stuck. login: show the user a window to sign in to app or url. validate: dry-run every tool of app. rollback: switch app to version (default: the one before).',
    inputSchema: {
      type: 'object',
      properties: {
        action: { ...text, enum: ['status', 'relaunch', 'login', 'validate', 'rollback'] },
        app: text,
        url: text,
        version: text,
      },
      required: ['action'],
      additionalProperties: false,
    },
    annotations: { destructiveHint: false },
    run: async (input, context) => (await import('./manage.ts')).manage(input, (await router()).servers, context),
  };
  return [route, call, manage];
}
