import { atBareAlias, isName } from '../boundaries';
import { parseCall } from '../expression/call';
import { impliedCall } from '../expression/nodes';
import { bracketList, skipGroup } from '../lists';
import { parseAliasName, parseIdentifier, parseQualifiedName, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { wordSet } from '../tokens/vocabulary';
import type { Call, FunctionRelation, Identifier, Location, Relation } from '../tree';
import { parseAlias } from './alias';
import { finishTable } from './relation';

const FILE_READERS = wordSet(`read_csv read_csv_auto read_parquet parquet_scan read_json read_json_auto read_ndjson
  read_ndjson_auto read_json_objects read_xlsx read_text read_blob read_avro delta_scan iceberg_scan st_read read_files
  cloud_files`);
const DECLARES_COLUMNS = wordSet('json_table xmltable');

export function parseFunctionCall(p: Parser, name: readonly Identifier[] = parseQualifiedName(p, 'a function')): Call {
  const start = name[0]?.span.start ?? p.token.start;
  if (!p.at('(')) {
    p.fail("'('");
    return { kind: 'call', name, arguments: [], span: p.span(start) };
  }
  const value = parseCall(p, name, start);
  return value.kind === 'call' ? value : impliedCall(p, 'cast', [{ value }], start);
}

/** A table function, from the bracket after its name. */
export function parseFunctionRelation(p: Parser, name: readonly Identifier[], start: number): Relation {
  const functionName = name.at(-1)?.text.toLowerCase() ?? '';
  const open = p.index;
  const call = parseFunctionCall(p, name);
  // T-SQL's `OPENDATASOURCE(…).db.schema.t`.
  if (p.eat('.')) return finishTable(p, parseQualifiedName(p), start);
  const location = FILE_READERS.has(functionName) ? fileOf(call) : undefined;
  if (location) return { kind: 'location', location, alias: parseAlias(p), span: p.span(start) };
  return finishFunction(p, call, start, DECLARES_COLUMNS.has(functionName) ? declaredColumns(p, open) : undefined);
}

/** What follows the call: declared columns, ordinality and the alias. */
export function finishFunction(p: Parser, call: Call, start: number, declared?: Identifier[]): FunctionRelation {
  let columns = declared;
  if (p.atPair('with', '(') && p.eat('with')) columns = bracketList(p, parseDeclaredColumn);
  else if (p.at('with') && call.name[0]?.text.toLowerCase() === 'openxml') p.skipThrough(p.index + 1);
  let ordinality: FunctionRelation['ordinality'] = p.eatAll('with', 'ordinality')
    ? { defaultName: 'ordinality' }
    : undefined;
  const alias = parseAlias(p);
  if (p.eatAll('with', 'offset')) {
    ordinality = {
      defaultName: 'offset',
      name: p.eat('as') ? parseAliasName(p) : atBareAlias(p) ? takeIdentifier(p) : undefined,
    };
  }
  return { kind: 'function', call, alias, ordinality, columns, span: p.span(start) };
}

function fileOf(call: Call): Location | undefined {
  const path = call.arguments[0]?.value;
  return path?.kind === 'literal' && path.type === 'string'
    ? { type: 'path', name: [], path: path.value, span: path.span }
    : undefined;
}

function parseDeclaredColumn(p: Parser): Identifier {
  const name = parseIdentifier(p, 'a column name');
  while (!p.at(',') && !p.at(')') && !p.atTerminator()) if (!skipGroup(p)) p.next();
  return name;
}

/** The names in a call's COLUMNS clauses, nested ones included. The call has been read, from the index `open`. */
function declaredColumns(p: Parser, open: number): Identifier[] {
  const names: Identifier[] = [];
  const reader = p.fork(open);
  while (reader.index < p.index && !reader.at('columns')) reader.next();
  while (reader.index < p.index) {
    const startsColumn = reader.at('columns') || reader.at(',');
    reader.next();
    if (reader.previous.value === 'columns') reader.eat('(');
    if (startsColumn && isName(reader.token) && !reader.at('nested')) names.push(takeIdentifier(reader));
  }
  return names;
}
