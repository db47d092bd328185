import { toSource } from '../../text/fragment';
import { type Span, textOf } from '../../text/span';
import { fill, isPiece, made, type Part, placeAt, textOfParts, unescape, verbatim } from '../parts';
import { type Cell, inFile } from './cells';
import { argumentsAt, spanOfTokens, splitAssignment, type Token } from './python-tokens';

/** What is known of a notebook's variables at some point in it. */
export interface Variables {
  readonly strings: Map<string, readonly Part[]>;
  /** The default of each widget. */
  readonly widgets: Map<string, string>;
  configured(name: string): string | undefined;
}

const FIELD = /\{\{|\}\}|\{([^{}]*)\}/g;
const PERCENT_FIELD = /%%|%([sd])/g;
const SAME_TEXT = /^(?:strip|lstrip|rstrip|lower|upper)$/;
const MAX_PARTS = 5000;

/** The text of a Python expression, placed in the file. What cannot be worked out is a gap. */
export function stringOf(tokens: readonly Token[], cell: Cell, variables: Variables): readonly Part[] {
  const operands: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === '+') operands.push([]);
    else operands.at(-1)?.push(token);
  }
  const parts = operands.flatMap(
    (operand) => operandOf(operand, cell, variables) ?? named(spanOfTokens(operand), cell, variables),
  );
  return parts.length > MAX_PARTS ? named(spanOfTokens(tokens), cell, { ...variables, strings: new Map() }) : parts;
}

/** The value of a variable, or a gap. */
function named(span: Span, cell: Cell, variables: Variables, name = textOf(cell.code.sql, span)): readonly Part[] {
  const source = toSource(cell.code, span);
  const own = variables.strings.get(name);
  const configured = variables.configured(name);
  if (configured !== undefined && !own?.every(isPiece)) return [made(configured, source)];
  return own?.some(isPiece) ? placeAt(own, source) : [{ name, source, bound: false }];
}

export function widget(name: string, variables: Variables): string | undefined {
  return variables.configured(name) ?? variables.widgets.get(name);
}

function operandOf(tokens: readonly Token[], cell: Cell, variables: Variables): readonly Part[] | undefined {
  const evaluate = (inner: readonly Token[]): readonly Part[] => stringOf(inner, cell, variables);
  const args = argumentsAt(tokens, tokens.length - 1);
  const callee = args ? (tokens.at(-2)?.text ?? '') : '';
  const receiver = tokens.slice(0, -3);
  const percent = tokens.findIndex(({ text }) => text === '%');
  if (tokens.length > 0 && tokens.every(({ kind }) => kind === 'string'))
    return tokens.flatMap((token) => literalOf(token, cell, variables));
  if (percent > 0) {
    const values = (argumentsAt(tokens, percent + 1) ?? [tokens.slice(percent + 1)]).map(evaluate);
    return fill(evaluate(tokens.slice(0, percent)), PERCENT_FIELD, () => values.shift());
  }
  if (!args) return undefined;
  if (callee === 'format') return format(evaluate(receiver), args, evaluate);
  if (SAME_TEXT.test(callee)) return evaluate(receiver);
  const [first] = args;
  if (!first) return undefined;
  if (tokens.length === 1 || callee === 'dedent' || callee === 'str') return evaluate(first);
  const value =
    callee === 'get' && tokens.at(-4)?.text === 'widgets' ? widget(textOfParts(evaluate(first)), variables) : undefined;
  return value === undefined ? undefined : [made(value, toSource(cell.code, spanOfTokens(tokens)))];
}

function literalOf(token: Token, cell: Cell, variables: Variables): Part[] {
  if (token.kind !== 'string') return [];
  const code = cell.code.sql;
  const plain = (span: Span): Part[] =>
    inFile(token.prefix.includes('r') ? [verbatim(code, span)] : unescape(code, span, true), cell);
  const parts: Part[] = [];
  let position = token.contents.start;
  for (const field of token.prefix.includes('f') ? textOf(code, token.contents).matchAll(FIELD) : []) {
    const start = token.contents.start + field.index;
    const span = { start, end: start + field[0].length };
    parts.push(...plain({ start: position, end: field[1] === undefined ? start + 1 : start }));
    if (field[1] !== undefined)
      parts.push(...named(span, cell, variables, field[1].trim().replace(/^(\w+)[!:].*/, '$1')));
    position = span.end;
  }
  return [...parts, ...plain({ start: position, end: token.contents.end })];
}

/** `template.format(…)`, which `spark.sql` also does with its keyword arguments. */
export function format(
  template: readonly Part[],
  args: readonly (readonly Token[])[],
  evaluate: (tokens: readonly Token[]) => readonly Part[],
): Part[] {
  const values = new Map(
    args.map(splitAssignment).map(({ name, value }, index) => [name ?? String(index), evaluate(value)]),
  );
  let next = 0;
  return fill(template, FIELD, (field) => values.get(field === '' ? String(next++) : field));
}
