import { atStatementEnd, isName, startsQuery } from '../boundaries';
import { skipAngles } from '../data-type';
import { parseExpression } from '../expression/expression';
import { optionalItems, skipOption } from '../lists';
import { parseIdentifier, parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import type { Draft } from '../query/nodes';
import { parseQuery } from '../query/query';
import { withoutSigil } from '../query/select';
import type { Token } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Identifier, Routine, Statement } from '../tree';
import { blockOf, inBody, parseValue } from './block';
import { parseCallStatement } from './calls';
import { parseTableVariable } from './definition';
import { parseFunctionBodyIn, parseStatementsIn, selecting } from './embedded';
import { parseStatements } from './sequence';
import { parseStatement } from './statement';

const OBJECTS: ReadonlyMap<string, Routine['object']> = new Map([
  ['procedure', 'procedure'],
  ['proc', 'procedure'],
  ['function', 'function'],
  ['macro', 'function'],
  ['task', 'task'],
  ['event', 'task'],
  ['alert', 'task'],
  ['trigger', 'trigger'],
  ['pipe', 'pipe'],
]);
const PARAMETER_MODES = wordSet('in out inout variadic');
/** Words that begin a body which has no AS before it, as in MySQL. */
const BARE_BODY_STARTS = wordSet(
  'begin select insert update delete replace set call if while loop repeat case truncate',
);
const SQL_LANGUAGES = wordSet('sql plpgsql');

export function atRoutine(p: Parser): boolean {
  return (
    OBJECTS.has(p.token.value) &&
    !p.atPair('event', 'table') &&
    !p.atPair('event', 'trigger') &&
    !p.atPair('event', 'session') &&
    !p.atPair('event', 'notification')
  );
}

/** From the word PROCEDURE, FUNCTION or the like. */
export function parseRoutine(p: Parser, start: number): Routine {
  const object = OBJECTS.get(p.next().value) ?? 'procedure';
  if (!p.eatAll('if', 'not', 'exists')) p.eatAll('if', 'exists');
  const name = parseQualifiedName(p, 'a name');
  if (p.grammar.batches && p.at(';') && p.peek().kind === 'number') p.skipThrough(p.index + 1);
  return finishRoutine(p, { kind: 'routine', object, name, parameters: [], body: [], span: p.span(start) });
}

/** Snowflake's `WITH name AS PROCEDURE … CALL name()`, and Trino's `WITH FUNCTION … SELECT`. */
export function parseAnonymousProcedure(p: Parser): Statement {
  const { start } = p.next();
  const body: Statement[] = [];
  if (p.at('function')) {
    do body.push(parseRoutine(p, p.token.start));
    while (p.eat(','));
  } else {
    const name = [parseIdentifier(p)];
    p.eatAll('as', 'procedure');
    body.push(
      finishRoutine(
        p,
        { kind: 'routine', object: 'procedure', name, parameters: [], body: [], span: p.span(start) },
        true,
      ),
    );
    while (!p.at('call') && !p.atTerminator()) p.skip();
  }
  body.push(parseStatement(p));
  return blockOf(p, start, { body });
}

function finishRoutine(p: Parser, routine: Draft<Routine>, endsAtCall = false): Routine {
  const parameters = p.at('(') ? optionalItems(p, parseParameter).flat() : [];
  let text: Token | undefined;
  let declared: Statement[] = [];
  let body: Statement[] | undefined;
  while (!body && !p.atTerminator() && !(text && atStatementEnd(p) && !p.at('set')) && !(endsAtCall && p.at('call'))) {
    if (p.eat('language')) routine.language = p.atTerminator() ? undefined : p.next().text.toLowerCase();
    else if (p.at('as') && p.peek().kind === 'string' && p.grammar.quotedBodies && p.eat('as')) text = p.next();
    else if (p.at('returns') && p.peek().kind === 'parameter' && p.eat('returns')) {
      declared = [parseTableVariable(p, p.token.start)];
    } else if (p.atKind('parameter') && p.grammar.goCommand && routine.object === 'procedure') {
      parameters.push(withoutSigil(p, parseIdentifier(p)));
      p.eat('as');
    } else if (routine.object === 'trigger' && !routine.on && p.eat('on'))
      routine.on = p.at('database') || p.at('all') ? [] : parseQualifiedName(p);
    else if (!skipHeaderPart(p, routine)) body = inBody(p, () => parseBody(p, routine));
  }
  if (routine.on?.length === 0) routine.on = undefined;
  if (routine.language !== undefined && SQL_LANGUAGES.has(routine.language)) routine.language = undefined;
  if (text && routine.language === undefined && !isExternal(text)) {
    body = routine.object === 'function' ? parseFunctionBodyIn(p, text) : parseStatementsIn(p, text);
  }
  return { ...routine, parameters, body: [...declared, ...(body ?? [])], span: p.span(routine.span.start) };
}

/** The string names a Java class or a web service, not SQL. */
function isExternal(text: Token): boolean {
  return (
    (/^(?:https?:\/\/|\/|arn:)/.test(text.text) && !text.text.startsWith('/*') && !text.text.startsWith('//')) ||
    /^[\w$]+(?:\.[\w$]+){2,}$/.test(text.text)
  );
}

function parseParameter(p: Parser): Identifier[] {
  if (p.peek().value !== ',' && p.peek().value !== ')') while (p.eatAny(PARAMETER_MODES));
  const isNamed =
    p.atKind('parameter') ||
    (isName(p.token) && (!p.grammar.quotedBodies || (p.peek().kind !== 'symbol' && p.peek().value !== 'default')));
  const names = isNamed ? [withoutSigil(p, parseIdentifier(p))] : [];
  while (!p.at(',') && !p.at(')') && !p.atTerminator()) {
    if (p.at('<')) skipAngles(p);
    else p.skip();
  }
  return names;
}

/** Passes one part of the header. False where the body begins. */
function skipHeaderPart(p: Parser, { object, on }: Routine): boolean {
  const isTriggerEvent = object === 'trigger' && (!on || p.grammar.batches);
  if (
    p.atPair('execute', 'as') ||
    p.atPair('exec', 'as') ||
    p.atPair('character', 'set') ||
    (p.atPair('table', 'as') && !p.grammar.batches && object === 'trigger')
  ) {
    p.skipThrough(p.index + 2);
  } else if (p.atPair('old', 'as') || p.atPair('new', 'as')) p.skipThrough(p.index + 2);
  else if (p.atPair('if', '(') && object === 'task') return false;
  else if (p.at('when') && object === 'task' && p.eat('when')) parseExpression(p);
  else if (!isTriggerEvent && atBareBody(p, object)) return false;
  else if (
    p.at('as') ||
    p.at('return') ||
    (p.at('do') && object === 'task') ||
    (p.at('execute') && object === 'trigger')
  )
    return false;
  else if (p.at('<')) skipAngles(p);
  else skipOption(p);
  return true;
}

function atBareBody(p: Parser, object: Routine['object']): boolean {
  if (p.at('begin') || (isName(p.token) && p.peek().value === ':' && p.peek(2).kind === 'word')) return true;
  return p.grammar.bareBodies && object !== 'task' && BARE_BODY_STARTS.has(p.token.value);
}

function parseBody(p: Parser, routine: Draft<Routine>): Statement[] {
  if (p.at('execute')) {
    p.next();
    return [parseCallStatement(p)];
  }
  if (p.at('if') && routine.object === 'task') return [parseAlert(p)];
  if (!p.eat('as')) p.eat('do');
  if (p.atPair('external', 'name')) {
    routine.language = 'clr';
    while (!atStatementEnd(p)) p.next();
    return [];
  }
  if (routine.object === 'function' && !p.at('begin') && !p.at('declare') && p.peek().value !== ':')
    return parseResult(p);
  const takesWholeBatch =
    p.grammar.batches || (p.grammar.goCommand && routine.object === 'procedure' && !p.at('begin') && !p.at('declare'));
  return takesWholeBatch ? parseStatements(p) : [parseStatement(p)];
}

/** A function whose body is one value or one query. */
function parseResult(p: Parser): Statement[] {
  if (!p.eat('return') && startsQuery(p, 1)) p.eat('table');
  const { start } = p.token;
  const isQuery = startsQuery(p) && !p.at('(');
  const result: Statement = isQuery
    ? { kind: 'query', query: parseQuery(p), span: p.span(start) }
    : selecting(parseValue(p));
  if (p.atPair('options', '(')) p.skipThrough(p.peek().close);
  // DuckDB's further overloads of a macro.
  if (p.atPair(',', '(')) while (!p.atTerminator()) p.skip();
  return [result];
}

/** Snowflake's `IF (EXISTS (query)) THEN action`. */
function parseAlert(p: Parser): Statement {
  const { start } = p.next();
  const expressions = [parseExpression(p)];
  p.expect('then');
  return blockOf(p, start, { expressions, body: [parseStatement(p)], conditional: true });
}
