import { atStatementEnd } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { bracketList, commaList, optionalItems, skipOption } from '../lists';
import { parseColumnName, parseNameList } from '../names';
import type { Parser } from '../parser';
import { takeClauseHole } from '../query/clauses';
import { parseFrom } from '../relation/joins';
import { OPAQUE } from '../tokens/token';
import type { Identifier, Merge, MergeClause, Relation } from '../tree';
import { parseAssignments, parseReturning, parseTargetTable, parseVerb, parseWhere } from './data-change';

type Action = MergeClause['action'];

export function parseMerge(p: Parser): Merge {
  const { start } = p.token;
  parseVerb(p);
  p.eatAll('with', 'schema', 'evolution');
  p.eat('into');
  const target = parseTargetTable(p);
  p.expect('using');
  const source = parseFrom(p);
  const using = p.eat('using') ? parseNameList(p) : undefined;
  const on = !using && p.expect('on') ? parseExpression(p) : undefined;
  const clauses: MergeClause[] = [];
  if (p.eatAll('remove', 'duplicates')) {
    clauses.push({ when: 'not-matched', action: { kind: 'all' }, span: p.span(p.peek(-2).start) });
  } else if (!p.at('when')) recover(p, 'WHEN');
  for (;;) {
    if (p.at('when')) clauses.push(parseClause(p));
    else if (p.token.flags & OPAQUE) takeClauseHole(p);
    else if (atMergeEnd(p) || !recover(p, 'WHEN or the end of the statement')) break;
  }
  return { kind: 'merge', target, source, on, using, clauses, returning: parseReturning(p), span: p.span(start) };
}

function atMergeEnd(p: Parser): boolean {
  return (
    atStatementEnd(p) ||
    p.at(')') ||
    p.at('output') ||
    p.at('returning') ||
    p.at('option') ||
    p.at('end') ||
    p.at('select')
  );
}

function recover(p: Parser, expected: string): boolean {
  p.fail(expected);
  while (!p.at('when') && !(p.token.flags & OPAQUE) && !atMergeEnd(p)) p.skip();
  return p.at('when');
}

function parseClause(p: Parser): MergeClause {
  const { start } = p.next();
  const isMatched = !p.eat('not');
  p.expect('matched');
  const bySource = !p.eatAll('by', 'target') && p.eatAll('by', 'source');
  const guard = p.eat('and') || p.token.flags & OPAQUE ? parseExpression(p) : undefined;
  p.expect('then');
  const action = parseAction(p);
  const condition = parseWhere(p) ?? guard;
  const when = isMatched ? 'matched' : bySource ? 'not-matched-by-source' : 'not-matched';
  return { when, condition, action, span: p.span(start) };
}

function parseAction(p: Parser): Action {
  if (p.eat('delete')) return { kind: 'delete' };
  if (p.eat('update')) {
    if (p.eat('set')) return parseAllColumns(p) ?? { kind: 'update', assignments: parseAssignments(p) };
    const all = parseAllColumns(p);
    if (!all && !(p.grammar.bareMergeActions && (p.at('when') || p.atTerminator()))) p.fail('SET');
    return all ?? { kind: 'all' };
  }
  if (p.eat('insert')) return parseAllColumns(p) ?? parseInsertAction(p);
  if (!p.eatAll('do', 'nothing')) p.fail('UPDATE, INSERT or DELETE');
  return { kind: 'nothing' };
}

function parseAllColumns(p: Parser): Action | undefined {
  const isRow = p.at('row') && p.peek().value !== '=';
  if (!p.eat('*') && !(isRow && p.eat('row')) && !p.eatAll('all', 'by', 'name') && !p.eatAll('by', 'name'))
    return undefined;
  return { kind: 'all', except: p.eat('except') ? parseNameList(p) : undefined };
}

function parseInsertAction(p: Parser): Action {
  const columns = p.at('(') ? optionalItems(p, parseColumnName) : undefined;
  if (p.at('overriding')) p.skipThrough(p.index + 2);
  if (p.eatAll('default', 'values')) return { kind: 'insert', columns: [], values: [] };
  if (p.eat('row') || (p.grammar.bareMergeActions && !p.at('values'))) return { kind: 'all' };
  return { kind: 'insert', columns, values: p.expect('values') ? bracketList(p, parseExpression) : [] };
}

/** Databricks' `APPLY CHANGES INTO` and `AUTO CDC INTO`, after those words. */
export function parseChangeFeed(p: Parser, start: number): Merge {
  const target = parseTargetTable(p);
  p.expect('from');
  const source = parseFeedSource(p);
  const using = p.expect('keys') ? parseNameList(p) : undefined;
  const clauses: MergeClause[] = [];
  let condition: MergeClause['condition'];
  let action: Action = { kind: 'all' };
  while (!atStatementEnd(p)) {
    const clauseStart = p.token.start;
    if (p.eatAll('apply', 'as')) {
      p.next();
      p.expect('when');
      clauses.push({
        when: 'matched',
        condition: parseExpression(p),
        action: { kind: 'delete' },
        span: p.span(clauseStart),
      });
    } else if (p.eat('where')) condition = parseExpression(p);
    else if (p.eat('columns'))
      action = parseAllColumns(p) ?? copyColumns(p.at('(') ? parseNameList(p) : commaList(p, parseColumnName));
    else skipOption(p);
  }
  clauses.push({ when: 'not-matched', condition, action, span: p.span(start) });
  return { kind: 'merge', target, source, using, clauses, span: p.span(start) };
}

/** KEYS would be taken for an alias, so the source is read up to that word. */
function parseFeedSource(p: Parser): Relation {
  const reader = p.fork(p.index);
  while (!reader.atPair('keys', '(') && !reader.atTerminator()) reader.skip();
  const source = parseFrom(p.within(reader.index));
  p.skipThrough(reader.index - 1);
  p.emptySpan();
  return source;
}

function copyColumns(columns: readonly Identifier[]): Action {
  return {
    kind: 'insert',
    columns,
    values: columns.map((name) => ({ kind: 'column', name: [name], span: name.span })),
  };
}
