import { perText } from '../../support/intern';
import type { Span } from '../../text/span';
import type { BlockKind, Template } from '../types';
import { findBlockEnd } from './block-end';
import { parseExpression, parseFilter, parseOr, parseParameters, parseTarget, parseTuple } from './expression';
import { Scanner, type Tag } from './scanner';
import type { Tokens } from './tokens';
import type { Body, Branch, Expression, Parameter, ParsedBlock, RoutineBody, Statement } from './tree';

interface Parser {
  readonly scanner: Scanner;
  readonly blocks: ParsedBlock[];
  /** For each open statement, the words that continue or close it. */
  readonly open: (readonly string[])[];
}

type TagParser = (parser: Parser, tag: Tag) => Statement | undefined;

const MAX_NESTING = 100;
const TAGS = new Map<string, TagParser>(
  Object.entries({
    if: parseIf,
    for: parseFor,
    set: parseSet,
    filter: parseFilterBlock,
    with: parseWith,
    call: parseCallBlock,
    do: (parser, tag) => parseSimple(parser, tag, 'do'),
    print: (parser, tag) => parseSimple(parser, tag, 'output'),
    break: (parser, tag) => parseJump(parser, tag, 'break'),
    continue: (parser, tag) => parseJump(parser, tag, 'continue'),
    macro: (parser, tag) => parseBlock(parser, tag, 'macro'),
    test: (parser, tag) => parseBlock(parser, tag, 'test'),
    materialization: (parser, tag) => parseBlock(parser, tag, 'materialization'),
    snapshot: (parser, tag) => parseBlock(parser, tag, 'snapshot'),
    docs: (parser, tag) => parseBlock(parser, tag, 'docs'),
  } satisfies Record<string, TagParser>),
);

/** Always returns: a broken tag is a problem, and parsing goes on after it. */
export function parseTemplate(text: string): Template {
  const opening = OPENING.exec(text)?.[0];
  const head = opening === undefined ? undefined : parseOpening(opening);
  if (!head || head.problems.length > 0) return parseRange(text, { start: 0, end: text.length });
  const { body, problems, blocks } = parseRange(text, { start: head.text.length, end: text.length });
  return { text, body: head.body.concat(body), problems, blocks };
}

/** Most of a project's models start with one of a few calls of `config`, which are most of their Jinja. */
const OPENING = /^\s{0,9}\{\{-?\s*config\([^]{0,900}?\}\}/;
const parseOpening = perText((text) => parseRange(text, { start: 0, end: text.length }));

function parseRange(text: string, { start, end }: Span): Template {
  const parser: Parser = { scanner: new Scanner(text, start, end), blocks: [], open: [] };
  const body = parseBody(parser, []).statements;
  return { text, body, problems: parser.scanner.problems, blocks: parser.blocks };
}

/** Stops before a tag that any open statement is waiting for, and leaves it pending. */
function parseBody(parser: Parser, closers: readonly string[]): Body {
  const { scanner, open } = parser;
  const statements: Statement[] = [];
  const start = scanner.position;
  open.push(closers);
  for (let tag = scanner.nextTag(statements); tag; tag = scanner.nextTag(statements)) {
    const { word } = tag;
    if (word !== '' && open.some((words) => words.includes(word))) {
      scanner.pending = tag;
      break;
    }
    const statement = parseTag(parser, tag);
    if (statement) statements.push(statement);
  }
  open.pop();
  return { start, end: scanner.position, statements };
}

function parseTag(parser: Parser, tag: Tag): Statement | undefined {
  if (tag.closer === '}}') return parseSimple(parser, tag, 'output');
  const parse = TAGS.get(tag.word);
  if (parse && parser.open.length <= MAX_NESTING) return parse(parser, tag);
  const { scanner } = parser;
  const closed = scanner.read(tag, skipTokens);
  const span = spanOf(parser, tag);
  if (closed) scanner.report(parse ? `Tags are nested more than ${MAX_NESTING} deep.` : explainStray(tag.word), span);
  if (closed && parse) scanner.muted = true;
  // These would have brought in text.
  return tag.word === 'include' || tag.word === 'extends'
    ? { kind: 'output', ...span, value: broken(span) }
    : undefined;
}

function skipTokens(tokens: Tokens): true {
  while (!tokens.atEnd()) tokens.next();
  return true;
}

function explainStray(word: string): string {
  if (word === '') return 'Expected the name of a tag, such as "if" or "set".';
  if (word === 'else' || word === 'elif') return `This "${word}" belongs to no open "if".`;
  if (word.startsWith('end')) return `This "${word}" closes nothing.`;
  return `dbt's Jinja has no "${word}" tag.`;
}

function parseSimple(parser: Parser, tag: Tag, kind: 'output' | 'do'): Statement {
  const value = parser.scanner.read(tag, parseTuple);
  const { start } = tag;
  const end = parser.scanner.position;
  return { kind, start, end, value: value ?? broken({ start, end }) };
}

function parseJump(parser: Parser, tag: Tag, kind: 'break' | 'continue'): Statement | undefined {
  parser.scanner.read(tag, () => true);
  const span = spanOf(parser, tag);
  if (parser.open.some((words) => words.includes('endfor'))) return { kind, ...span };
  parser.scanner.report(`"${kind}" only works inside a loop.`, span);
  return undefined;
}

function parseIf(parser: Parser, opening: Tag): Statement {
  const branches: Branch[] = [];
  for (let tag: Tag | undefined = opening; tag; tag = takePending(parser, 'elif')) {
    const condition = parser.scanner.read(tag, parseTuple);
    const span = spanOf(parser, tag);
    branches.push({
      tag: span,
      condition: condition ?? broken(span),
      body: parseBody(parser, ['elif', 'else', 'endif']),
    });
  }
  const otherwise = parseElse(parser, 'endif');
  if (otherwise) branches.push(otherwise);
  const span = branches[0]?.tag ?? spanOf(parser, opening);
  close(parser, 'if', span);
  return { kind: 'if', start: span.start, end: span.end, branches };
}

function parseElse(parser: Parser, closer: string): Branch | undefined {
  const tag = takePending(parser, 'else');
  if (!tag) return undefined;
  parser.scanner.read(tag, () => true);
  return { tag: spanOf(parser, tag), condition: undefined, body: parseBody(parser, [closer]) };
}

function parseFor(parser: Parser, tag: Tag): Statement {
  let target: Expression | undefined;
  const header = parser.scanner.read(tag, (tokens) => {
    target = parseTarget(tokens);
    tokens.expect('in');
    const items = parseTuple(tokens, parseOr);
    const condition = tokens.accept('if') ? parseExpression(tokens) : undefined;
    return { items, condition, recursive: tokens.accept('recursive') };
  });
  const span = spanOf(parser, tag);
  const body = parseBody(parser, ['else', 'endfor']);
  const otherwise = parseElse(parser, 'endfor')?.body;
  close(parser, 'for', span);
  const { items, condition, recursive } = header ?? { items: broken(span), condition: undefined, recursive: false };
  return { kind: 'for', ...span, target: target ?? broken(span), items, condition, recursive, body, otherwise };
}

function parseSet(parser: Parser, tag: Tag): Statement | undefined {
  let target: Expression | undefined;
  const header = parser.scanner.read(tag, (tokens) => {
    target = parseTarget(tokens);
    if (tokens.accept('=')) return { value: parseTuple(tokens) };
    return { filter: tokens.accept('|') ? parseFilters(tokens) : undefined };
  });
  const span = spanOf(parser, tag);
  if (!target) return undefined;
  if (!header || header.value)
    return { kind: 'set', start: span.start, end: span.end, target, value: header?.value ?? broken(span) };
  return { kind: 'capture', ...span, target, filter: header.filter, body: parseClosed(parser, 'set', span) };
}

function parseFilterBlock(parser: Parser, tag: Tag): Statement {
  const filter = parser.scanner.read(tag, parseFilters);
  const span = spanOf(parser, tag);
  return { kind: 'capture', ...span, target: undefined, filter, body: parseClosed(parser, 'filter', span) };
}

function parseFilters(tokens: Tokens): Expression {
  let result: Expression = { kind: 'captured', start: tokens.current.start, end: tokens.current.start };
  do result = parseFilter(tokens, result);
  while (tokens.accept('|'));
  return result;
}

function parseWith(parser: Parser, tag: Tag): Statement {
  const bindings: [Expression, Expression][] = [];
  parser.scanner.read(tag, (tokens) => {
    while (!tokens.atEnd()) {
      if (bindings.length > 0) tokens.expect(',');
      const target = parseTarget(tokens);
      tokens.expect('=');
      bindings.push([target, parseExpression(tokens)]);
    }
  });
  const span = spanOf(parser, tag);
  return { kind: 'with', ...span, bindings, body: parseClosed(parser, 'with', span) };
}

function parseCallBlock(parser: Parser, tag: Tag): Statement {
  const header = parser.scanner.read(tag, (tokens) => {
    const parameters = tokens.at('(') ? parseParameters(tokens) : [];
    const call = parseExpression(tokens);
    return call.kind === 'call' ? { parameters, call } : tokens.fail('a call of a macro');
  });
  const span = spanOf(parser, tag);
  const content = parseClosed(parser, 'call', span);
  const body = routineBody(parser.scanner.text, content, content.statements);
  return {
    kind: 'call',
    ...span,
    call: header?.call ?? broken(span),
    caller: { parameters: header?.parameters ?? [], body: () => body },
  };
}

function parseBlock(parser: Parser, tag: Tag, kind: BlockKind): Statement | undefined {
  const { scanner } = parser;
  const { text } = scanner;
  const name = tag.tokens.current;
  const header = scanner.read(tag, (tokens) => parseBlockHeader(tokens, kind));
  const end = findBlockEnd(scanner, kind);
  if (!end.closed) reportOpen(parser, kind, spanOf(parser, tag));
  const bodySpan = { start: scanner.position, end: end.tag.start };
  scanner.position = end.tag.end;
  if (name.kind !== 'name') return undefined;

  const parameters = header?.parameters ?? [];
  let parsed: Template | undefined;
  let body: RoutineBody | undefined;
  const template = (): Template => (parsed ??= parseRange(text, bodySpan));
  const block: ParsedBlock = {
    kind,
    name: name.text,
    macroName: header?.macroName ?? name.text,
    span: spanOf(parser, tag),
    nameSpan: { start: name.start, end: name.end },
    bodySpan,
    template,
    parameters: () => parameters.map((parameter) => parameter.name),
    routine: { parameters, body: () => (body ??= routineBody(text, bodySpan, template().body)) },
  };
  parser.blocks.push(block);
  return { kind: 'block', ...block.span, block };
}

function parseBlockHeader(tokens: Tokens, kind: BlockKind): { macroName: string; parameters: Parameter[] } {
  const name = tokens.expectName().text;
  if (kind === 'macro') return { macroName: name, parameters: parseParameters(tokens) };
  if (kind === 'test') return { macroName: `test_${name}`, parameters: parseParameters(tokens) };
  if (kind !== 'materialization') return { macroName: name, parameters: [] };
  let adapter = 'default';
  while (tokens.accept(',')) {
    const option = tokens.expectName().text;
    const value = tokens.accept('=') ? parseExpression(tokens) : undefined;
    if (option === 'adapter' && value?.kind === 'literal' && typeof value.value === 'string') adapter = value.value;
  }
  return { macroName: `materialization_${name}_${adapter}`, parameters: [] };
}

function routineBody(text: string, span: Span, statements: readonly Statement[]): RoutineBody {
  const source = text.slice(span.start, span.end);
  return { statements, takesVarargs: source.includes('varargs'), takesKwargs: source.includes('kwargs') };
}

function parseClosed(parser: Parser, word: string, opening: Span): Body {
  const body = parseBody(parser, [`end${word}`]);
  close(parser, word, opening);
  return body;
}

function close(parser: Parser, word: string, opening: Span): void {
  const tag = takePending(parser, `end${word}`);
  if (tag) parser.scanner.read(tag, () => true);
  else reportOpen(parser, word, opening);
}

function reportOpen({ scanner }: Parser, word: string, opening: Span): void {
  // A tag that is itself broken has its problem already.
  if (scanner.problems.some(({ span }) => span.start >= opening.start && span.end <= opening.end)) return;
  scanner.report(`This "${word}" is never closed. Add {% end${word} %}.`, opening);
}

function takePending({ scanner }: Parser, word: string): Tag | undefined {
  const tag = scanner.pending;
  if (tag?.word !== word) return undefined;
  scanner.pending = undefined;
  return tag;
}

function spanOf({ scanner }: Parser, { start }: Tag): Span {
  return { start, end: scanner.position };
}

function broken({ start, end }: Span): Expression {
  return { kind: 'broken', start, end };
}
