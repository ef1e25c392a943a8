// Writes src/commands.ts: a typed, readable function for each operation.
import { IndentationText, NewLineKind, Project, QuoteKind, type StatementStructures, StructureKind } from 'ts-morph';
import { refusal } from '../../runtime/base/failure.ts';
import { words } from '../../runtime/base/text.ts';
import { PAGING } from '../../runtime/operations/declarations.ts';
import type { Manifest, Operation, Parameter } from '../../runtime/operations/manifest.ts';
import { isOperationName } from '../names.ts';
import { commentText, variable } from './printers.ts';
import { statementsOf } from './statements.ts';

const HEADER = '// Generated from manifest.json by webmcp-learner. To change an operation by hand, use overrides.ts.\n';
const LONGEST_SIGNATURE = 120;
const TYPES = { string: 'string', number: 'number', boolean: 'boolean', array: 'string[]' };

/** Defaults and open documents are filled in before the function runs. */
const mayBeAbsent = (parameter: Parameter): boolean =>
  !parameter.required && parameter.default === undefined && parameter.kind !== 'document';

function declarationsOf(operation: Operation, inputType: string): StatementStructures[] {
  const parameters = [...operation.parameters, ...(operation.ending.kind === 'rows' ? PAGING : [])];
  const names = parameters.map(({ name }) => name);
  if (new Set(names).size < names.length)
    throw refusal(`The operation ${operation.name} has two parameters of one name.`);
  const bindings = names.map((name) => (variable(name) === name ? name : `${name}: ${variable(name)}`));
  const pattern = `{ ${bindings.join(', ')} }`;
  const fits =
    `export async function ${operation.name}(app: App, ${pattern}: ${inputType}): Promise<Outcome> {`.length <=
    LONGEST_SIGNATURE;
  const unpacking =
    pattern.length < LONGEST_SIGNATURE - 20
      ? [`const ${pattern} = input$;`]
      : ['const {', ...bindings.map((binding) => `  ${binding},`), '} = input$;'];
  const input = names.includes('input') ? 'input$' : 'input';
  const properties = parameters.map((parameter) => ({
    name: parameter.name,
    type: TYPES[parameter.type],
    hasQuestionToken: mayBeAbsent(parameter),
    docs: [commentText(parameter.description)].filter(Boolean),
  }));
  return [
    ...(parameters.length
      ? [{ kind: StructureKind.Interface as const, isExported: true, name: inputType, properties }]
      : []),
    {
      kind: StructureKind.Function,
      docs: [commentText(operation.description)].filter(Boolean),
      isExported: true,
      isAsync: true,
      name: operation.name,
      parameters: [
        { name: 'app', type: 'App' },
        ...(parameters.length ? [{ name: fits ? pattern : input, type: inputType }] : []),
      ],
      returnType: 'Promise<Outcome>',
      statements: [
        ...(fits ? [] : unpacking.map((line) => line.replace('input$;', `${input};`))),
        ...statementsOf(operation),
      ].join('\n'),
    },
  ];
}

export function commandsSource({ operations }: Manifest): string {
  const manipulationSettings = {
    indentationText: IndentationText.TwoSpaces,
    quoteKind: QuoteKind.Single,
    newLineKind: NewLineKind.LineFeed,
  };
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true, manipulationSettings });
  const taken = new Set<string>();
  const declarations = operations.flatMap((operation) => {
    if (!isOperationName(operation.name) || taken.has(operation.name))
      throw refusal(`An operation cannot be named "${operation.name}".`);
    let inputType = `${words(operation.name)
      .map((word) => word.replace(/^./, (first) => first.toUpperCase()))
      .join('')}Input`;
    while (taken.has(inputType)) inputType += '_';
    taken.add(operation.name).add(inputType);
    return declarationsOf(operation, inputType);
  });
  const imports: StatementStructures = {
    kind: StructureKind.ImportDeclaration,
    isTypeOnly: true,
    namedImports: ['App', 'Outcome'],
    moduleSpecifier: '../dist/runtime.js',
  };
  return HEADER + project.createSourceFile('commands.ts', { statements: [imports, ...declarations] }).getFullText();
}
