import type { ExportNamedDeclaration, Identifier, ImportDeclaration, Statement, StringLiteral } from '@babel/types';
import { type Context, declare, spanOf } from './context';
import { lower } from './lower';
import { parseProgram } from './parse';
import { type CodeModule, COMMONJS_EXPORTS } from './terms';

const PAGES_API = /(?:^|\/)pages\/api[/.]/;

/** Reads a TypeScript or JavaScript file. It depends on no other file. */
export function parseModule(path: string, text: string): CodeModule {
  const { program, fault } = parseProgram(path, text);
  const scope = { parent: undefined, bindings: new Map() };
  const module: CodeModule = {
    path,
    text,
    scope,
    exports: new Map(),
    reexports: [],
    queries: [],
    requests: [],
    calls: [],
    uses: new Map(),
    methods: PAGES_API.test(path) ? new Set() : undefined,
    fault,
  };
  try {
    for (const statement of program?.body ?? []) readStatement(statement, { module, scope, owner: '' });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { ...module, fault: `${path} is nested too deeply to read` };
  }
  return module;
}

function readStatement(statement: Statement, context: Context): void {
  const { module } = context;
  if (statement.type === 'ImportDeclaration') readImport(statement, context);
  else if (statement.type === 'ExportNamedDeclaration') readExport(statement, context);
  else if (statement.type === 'ExportAllDeclaration') module.reexports.push(statement.source.value);
  else if (statement.type === 'ExportDefaultDeclaration') {
    const { declaration } = statement;
    const id = 'id' in declaration ? declaration.id : undefined;
    const name = id?.name ?? 'default';
    declare(context, name, spanOf(id ?? statement), lower(declaration, { ...context, owner: name, splits: true }));
    exportName(context, 'default', name);
  } else if (!readCommonJsExport(statement, context)) lower(statement, context);
}

function readImport({ specifiers, source, importKind }: ImportDeclaration, context: Context): void {
  if (importKind === 'type') return;
  for (const specifier of specifiers) {
    const name =
      specifier.type === 'ImportSpecifier'
        ? nameOf(specifier.imported)
        : specifier.type === 'ImportDefaultSpecifier'
          ? 'default'
          : '*';
    const span = spanOf(specifier);
    declare(context, specifier.local.name, span, { kind: 'import', ...span, source: source.value, name });
  }
}

function readExport({ declaration, specifiers, source }: ExportNamedDeclaration, context: Context): void {
  const { module, scope } = context;
  if (declaration) {
    lower(declaration, context);
    const { start } = spanOf(declaration);
    for (const [name, { span }] of scope.bindings) if (span.start >= start) exportName(context, name, name);
  }
  for (const specifier of specifiers) {
    const name = specifier.type === 'ExportSpecifier' ? nameOf(specifier.local) : '*';
    const span = spanOf(specifier);
    module.exports.set(
      nameOf(specifier.exported),
      source ? { kind: 'import', ...span, source: source.value, name } : { kind: 'name', ...span, name, scope },
    );
  }
}

function readCommonJsExport(statement: Statement, context: Context): boolean {
  if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression') return false;
  const { left, right } = statement.expression;
  const span = spanOf(left);
  const match = /^(?:module\.)?exports(?:\.(\w+))?$/.exec(context.module.text.slice(span.start, span.end));
  if (!match) return false;
  const owner = match[1] === undefined ? COMMONJS_EXPORTS : `exports:${match[1]}`;
  declare(context, owner, span, lower(right, { ...context, owner, splits: true }));
  exportName(context, match[1] ?? 'default', owner);
  return true;
}

function exportName({ module, scope }: Context, exported: string, name: string): void {
  module.exports.set(exported, {
    kind: 'name',
    ...(scope.bindings.get(name)?.span ?? { start: 0, end: 0 }),
    name,
    scope,
  });
}

function nameOf(node: Identifier | StringLiteral): string {
  return node.type === 'Identifier' ? node.name : node.value;
}
