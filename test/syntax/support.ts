import { expect } from 'vitest';
import type { DialectName } from '../../src/dialect/dialect';
import { DIALECTS } from '../../src/dialect/dialects';
import { parseScript } from '../../src/syntax/parse';
import type { Expression, Identifier, Script, Select, Statement } from '../../src/syntax/tree';
import { forEachChild, type SyntaxNode } from '../../src/syntax/walk';
import { holeMarker } from '../../src/text/fragment';
import { strayedSpans } from './spans';

/** Each `§` in the text stands for a hole. */
export function parse(sql: string, dialect: DialectName = 'ansi'): Script {
  let holes = 0;
  const text = sql.replaceAll('§', () => holeMarker(holes++));
  const script = parseScript(text, DIALECTS[dialect]);
  expect(strayedSpans(script, text.length)).toEqual([]);
  return script;
}

export function parseValid(sql: string, dialect?: DialectName): readonly Statement[] {
  const { statements, problems } = parse(sql, dialect);
  expect(problems).toEqual([]);
  return statements;
}

export function statementOf(sql: string, dialect?: DialectName): Statement | undefined {
  const statements = parseValid(sql, dialect);
  expect(statements).toHaveLength(1);
  return statements[0];
}

/** Every node of a kind, outermost first. */
export function nodesOf<Kind extends SyntaxNode['kind']>(roots: readonly SyntaxNode[], kind: Kind) {
  const found: SyntaxNode[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.kind === kind) found.push(node);
    forEachChild(node, visit);
  };
  roots.forEach(visit);
  return found as Extract<SyntaxNode, { kind: Kind }>[];
}

export function selectOf(sql: string, dialect?: DialectName): Select | undefined {
  return nodesOf(parseValid(sql, dialect), 'select')[0];
}

function dotted(name: readonly Identifier[]): string {
  return name.map(({ text }) => text).join('.');
}

export function tablesIn(roots: readonly SyntaxNode[]): string[] {
  return nodesOf(roots, 'table').map(({ name }) => dotted(name));
}

export function columnsIn(roots: readonly SyntaxNode[]): string[] {
  return nodesOf(roots, 'column').map(({ name }) => dotted(name));
}

/** Matches a name by the text of its parts. */
export function named(...parts: string[]): { text: string }[] {
  return parts.map((text) => ({ text }));
}

/** An expression with every bracket written out. Keywords are in angle brackets. */
export function show(node: Expression | undefined): string {
  switch (node?.kind) {
    case 'column':
      return dotted(node.name);
    case 'literal':
      return node.type === 'string' ? `'${node.value}'` : node.value;
    case 'keyword':
      return `<${node.text}>`;
    case 'parameter':
      return `param(${node.text})`;
    case 'position':
      return `#${node.index}`;
    case 'operation':
      return `(${node.operator} ${node.operands.map(show).join(' ')})`;
    case 'call':
      return `${dotted(node.name)}(${node.arguments.map(({ name, value }) => (name ? `${name.text}: ` : '') + show(value)).join(', ')})`;
    case 'cast':
      return `${show(node.operand)}::${node.type.text}`;
    case 'access':
      return `${show(node.base)}[${node.steps.map((step) => (typeof step === 'string' ? step : show(step))).join('/')}]`;
    case 'lambda':
      return `${dotted(node.parameters)} => ${show(node.body)}`;
    case 'subquery':
      return `${node.form}-query`;
    default:
      return node?.kind ?? 'none';
  }
}
