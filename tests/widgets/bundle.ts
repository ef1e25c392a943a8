import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'esbuild';
import type { Handler } from '../support/site.ts';

const CITIES = [
  'Paris, France',
  'Paris, Texas',
  'Parma, Italy',
  'New York, New York, United States',
  'Newark, New Jersey',
];

/** A search that answers late, as real ones do. */
export const cities: Handler = async ({ query }) => {
  await sleep(120);
  return CITIES.filter((city) => city.toLowerCase().includes(query.get('q')?.toLowerCase() ?? ''));
};

/** The routes of one page in `pages/`, with its libraries bundled. */
export async function routesOf(file: string): Promise<Record<string, Handler | string>> {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, 'pages', file)],
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    outdir: 'out',
    write: false,
    logLevel: 'error',
    loader: { '.png': 'dataurl', '.ttf': 'dataurl' },
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  const textOf = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
  return {
    [`/${file}`]: `<!doctype html><html lang=en><style>${textOf('.css')}</style>
      <body style="margin: 20px; width: 600px"><button id=send disabled>Send</button><form onsubmit="return false"></form>
      <script type=module>await import('/script/${file}'); send.disabled = false</script>`,
    [`/script/${file}`]: ({ response }) =>
      void response.setHeader('content-type', 'text/javascript; charset=utf-8').end(textOf('.js')),
  };
}
