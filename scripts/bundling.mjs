// esbuild settings shared by the build, the tests and the TypeScript runner.
import { dirname, resolve } from 'node:path';
import { build } from 'esbuild';

export const SCRIPT_SUFFIX = '?script';

/** The files that went into page scripts, which the outer bundle knows only as text. */
export const pageInputs = new Set();

/** Bundles a page-side module into the text that is injected into pages. */
export async function pageScript(entry) {
  const options = { bundle: true, format: 'iife', minify: true, target: 'chrome120', write: false };
  const { outputFiles, metafile } = await build({ ...options, entryPoints: [entry], metafile: true });
  for (const path of Object.keys(metafile.inputs)) pageInputs.add(path);
  return outputFiles[0].text;
}

/** Makes `import source from './module.ts?script'` yield that text. */
const pageScripts = {
  name: 'page-scripts',
  setup(bundler) {
    bundler.onResolve({ filter: /\?script$/ }, ({ path, importer }) => ({
      path: resolve(dirname(importer), path.slice(0, -SCRIPT_SUFFIX.length)),
      namespace: 'page-script',
    }));
    bundler.onLoad({ filter: /./, namespace: 'page-script' }, async ({ path }) => ({
      contents: await pageScript(path),
      loader: 'text',
    }));
  },
};

/** We send CDP commands by name, so the client's 500 KB description of the protocol is dead weight. */
const noProtocolDescription = {
  name: 'no-protocol-description',
  setup(bundler) {
    bundler.onLoad({ filter: /chrome-remote-interface.lib.protocol\.json$/ }, () => ({
      contents: '{}',
      loader: 'json',
    }));
  },
};

/** The SDK's server loads and starts ajv only to check elicitation answers, and we ask for none. */
const noElicitationValidator = {
  name: 'no-elicitation-validator',
  setup(bundler) {
    bundler.onResolve({ filter: /validation\/ajv-provider\.js$/ }, ({ importer }) =>
      /server.index\.js$/.test(importer) ? { path: 'validator', namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'export class AjvJsonSchemaValidator {}',
    }));
  },
};

export const forNode = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
  plugins: [pageScripts, noProtocolDescription, noElicitationValidator],
  // write-file-atomic names its temporary files after __filename, which ES modules lack.
  define: { __filename: 'import.meta.url' },
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: "import { createRequire as __requireAt } from 'node:module'; const require = __requireAt(import.meta.url);",
  },
};
