// Makes a server's dist/: its src/ transpiled, beside our prebuilt runtime.
import { cp, mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { Project, ts } from 'ts-morph';
import { refusal } from '../../runtime/base/failure.ts';
import { packageFolder } from '../../runtime/base/package-folder.ts';
import { readManifest } from '../../runtime/operations/manifest-file.ts';

const RUNTIME = join(packageFolder(), 'dist/server-runtime');
/** A server has no node_modules, so Node's own modules and globals come untyped. */
const NODE_STAND_INS = "declare module 'node:*';\ndeclare const process: { env: Record<string, string | undefined> };";

const compilerOptions: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ES2022,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  lib: ['lib.es2022.d.ts', 'lib.webworker.d.ts'],
  types: [],
  skipLibCheck: true,
  rootDir: '/src',
  outDir: '/out',
  newLine: ts.NewLineKind.LineFeed,
};

async function compile(folder: string): Promise<Array<{ filePath: string; text: string }>> {
  const project = new Project({ useInMemoryFileSystem: true, compilerOptions });
  const sourceFolder = join(folder, 'src');
  for (const path of ts.sys.readDirectory(sourceFolder, ['.ts'])) {
    project.createSourceFile(
      `/src/${relative(sourceFolder, path).replaceAll('\\', '/')}`,
      await readFile(path, 'utf8'),
    );
  }
  project.createSourceFile('/dist/runtime.d.ts', await readFile(join(RUNTIME, 'runtime.d.ts'), 'utf8'));
  project.createSourceFile('/node.d.ts', NODE_STAND_INS);
  const problems = project.getPreEmitDiagnostics().map((problem) => {
    const place = `${problem.getSourceFile()?.getFilePath().slice(1)}:${problem.getLineNumber()}`;
    return `${place}: ${ts.flattenDiagnosticMessageText(problem.compilerObject.messageText, ' ')}`;
  });
  if (problems.length) throw refusal(`The server's code has type errors:\n${problems.slice(0, 10).join('\n')}`);
  return project.emitToMemory().getFiles();
}

/** Type-checks src/ and replaces dist/. With an error, dist/ stays as it was. */
export async function buildServer(folder: string): Promise<void> {
  await readManifest(folder);
  const files = await compile(folder);
  const staging = await mkdtemp(join(folder, '.dist-'));
  try {
    const fresh = join(staging, 'new');
    await cp(RUNTIME, fresh, { recursive: true });
    for (const { filePath, text } of files) {
      const path = join(fresh, relative('/out', filePath));
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, text);
    }
    await rename(join(folder, 'dist'), join(staging, 'old')).catch(() => {});
    await rename(fresh, join(folder, 'dist'));
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
