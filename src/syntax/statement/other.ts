import { atLabel, atStatementEnd, isName, startsCte, startsQuery } from '../boundaries';
import { missing } from '../expression/nodes';
import { skipOption } from '../lists';
import { parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import { parseQuery } from '../query/query';
import { OPAQUE } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { QualifiedName, Statement } from '../tree';
import { blockOf } from './block';
import { parseStatement } from './statement';

/** Verbs whose object is a table. */
const TABLE_VERBS = wordSet('analyze analyse vacuum optimize describe desc refresh cluster summarize lock reorg');
const VERBS =
  wordSet(`abort add attach await backup begin binlog break cancel change check checkpoint checksum clear close
  commit continue convert dbcc deallocate deny detach disable discard dump enable end exit explain export fetch flush
  force fsck generate get goto grant handler help import install iterate kill leave list listen load ls move msck notify
  null open pragma print purge raise raiserror readtext reassign receive reconfigure reindex release remove repair reset
  resignal restore revert revoke rm rollback save savepoint security send setuser show shutdown signal start stop sync
  throw uncache undrop uninstall unlisten unlock unset update updatetext waitfor writetext xa cache put`);
/** Kinds of object that hold no rows of their own. One of a statement's first words must be among them. */
const OBJECT_WORDS =
  wordSet(`access account aggregate agent alert application assembly assignment audit authorization budget
  capacity cast catalog certificate class classification collation compute configuration connection contact contract
  conversion credential data database dataset datashare default domain endpoint event extension feature file flow format
  fulltext function group identity index instance integration key language library listing location logfile login macro
  message metastore model monitor notebook object operator organization owned package partition pipe policy policies pool prepare
  privileges proc procedure profile project provider publication queue recipient repository reservation resource role route routine
  rule search secret semantic sequence server service session share snapshot source statistics streamlit subscription synonym
  system tablespace tag task transform trigger type user variable volume warehouse wrapper mapping collection bi_capacity`);
const NOT_TABLE_NAMES =
  wordSet(`verbose full freeze extended formatted detail history analyze compression predicate only
  local no_write_to_binlog materialized streaming concurrently sort delete reindex recluster table tables view if exists`);

/** A statement that cannot carry lineage, from its verb. */
export function parseOther(p: Parser, start: number): Statement {
  const { value } = p.token;
  const isKnown = VERBS.has(value) || TABLE_VERBS.has(value);
  const isStrayEnd = value === 'end' && p.grammar.batches && p.peek().value !== 'conversation';
  if (!isKnown || isStrayEnd) return missing(p, 'a statement such as SELECT, INSERT or CREATE');
  p.next();
  if (
    value === 'explain' ||
    ((value === 'describe' || value === 'desc' || value === 'summarize') && (startsQuery(p) || p.at('query')))
  ) {
    while (!p.atTerminator()) skipOption(p);
  }
  if (!TABLE_VERBS.has(value)) return skipOther(p, start, value === 'grant' || value === 'revoke' || value === 'deny');
  while (p.at('(') || (NOT_TABLE_NAMES.has(p.token.value) && p.peek().value !== '.')) p.skip();
  const isTable =
    isName(p.token) && !(OBJECT_WORDS.has(p.token.value) || p.at('schema') || p.at('stage') || p.at('result'));
  return skipOther(p, start, false, isTable ? [parseQualifiedName(p)] : []);
}

/** CREATE, ALTER or DROP of something that holds no rows, from the word for its kind. */
export function parseOtherObject(p: Parser, start: number): Statement {
  const words = [0, 1, 2, 3].map((distance) => p.peek(distance));
  const isKnown = words.some(({ value, flags }) => flags & OPAQUE || OBJECT_WORDS.has(value));
  if (!isKnown && p.previous.value !== 'aggregate') p.fail('a kind of object, such as TABLE or VIEW');
  const onTable = words.some(
    ({ value }) => value === 'index' || value === 'policy' || value === 'statistics' || value === 'trigger',
  );
  if (!words.some(({ value }) => value === 'model' || value === 'service' || value === 'rule'))
    return skipOther(p, start, onTable);
  // A model or a search service is built from a query, and a rule runs a statement.
  while (!atOtherEnd(p) && !(p.at('as') && startsQuery(p, 1)) && !p.at('do')) skipOption(p);
  if (p.eat('do')) {
    if (!p.eat('also')) p.eat('instead');
    if (p.at('nothing') || p.at('(')) return skipOther(p, start);
    return blockOf(p, start, { body: [parseStatement(p)], conditional: true });
  }
  if (!p.eat('as')) return skipOther(p, start);
  const query = parseQuery(p);
  return blockOf(p, start, { expressions: [{ kind: 'subquery', form: 'table', query, span: query.span }] });
}

/** Passes the rest of a statement, noting the tables that it names after TABLE, VIEW or, with `onTable`, ON. */
export function skipOther(p: Parser, start: number, onTable = false, mentions: QualifiedName[] = []): Statement {
  while (!atOtherEnd(p)) {
    const introduces = p.at('table') || p.at('view') || (onTable && p.at('on') && mentions.length === 0);
    skipOption(p);
    if (!introduces || !isName(p.token) || atOtherEnd(p) || NOT_TABLE_NAMES.has(p.token.value)) continue;
    const namesAnotherKind =
      p.previous.value === 'on' &&
      (p.at('all') ||
        p.at('future') ||
        p.at('schema') ||
        p.at('stage') ||
        OBJECT_WORDS.has(p.token.value) ||
        p.peek().value === '::');
    if (!namesAnotherKind) mentions.push(parseQualifiedName(p));
  }
  return { kind: 'other', mentions, span: p.span(start) };
}

function atOtherEnd(p: Parser): boolean {
  if (atStatementEnd(p) || p.at('->>')) return true;
  return p.grammar.batches
    ? atLabel(p) || (p.at('with') && startsCte(p, 1))
    : p.at('select') && p.atLineStart() && p.previous.kind === 'number';
}
