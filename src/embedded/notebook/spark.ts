import { toSource } from '../../text/fragment';
import { type Span, textOf } from '../../text/span';
import { isPiece, made, type Part, textOfParts } from '../parts';
import type { Cell } from './cells';
import { format, stringOf, type Variables } from './python-strings';
import { argumentsAt, pythonStatements, spanOfTokens, splitAssignment, type Token } from './python-tokens';

type Parts = readonly Part[];

/** What a DataFrame was made from. */
interface Frame {
  /** Table names, and queries in brackets. */
  readonly sources: readonly Parts[];
  /** Its query, as long as no DataFrame method has changed its columns. */
  readonly query?: Parts;
}

export interface Notebook extends Variables {
  readonly frames: Map<string, Frame>;
  readonly statements: Parts[];
}

const SESSIONS = /^(?:spark|sqlContext|hiveContext|session|spark_?session)$/i;
const KEEPS_COLUMNS =
  /^(?:write|writeStream|mode|format|options?|partitionBy|cache|persist|repartition|coalesce|saveAsTable|toTable|insertInto|createOrReplaceTempView|createTempView)$/;
const WRITES = /^(?:saveAsTable|toTable|writeTo|insertInto)$/;
const TEMPORARY_VIEWS = /^(?:create(?:OrReplace)?TempView|registerTempTable)$/;
const MAX_SOURCES = 40;

/**
 * Adds the SQL that a Python cell runs. DataFrame code is not read, so the tables that it reads and writes become statements
 * with a hole for their columns.
 */
export function readPython(cell: Cell, notebook: Notebook): void {
  for (const tokens of pythonStatements(cell.code.sql, cell.start)) {
    const appended = tokens[1]?.text === '+=' ? tokens[0]?.text : undefined;
    const { name, value } =
      appended === undefined ? splitAssignment(tokens) : { name: appended, value: tokens.slice(2) };
    const frame = readExpression(value, cell, notebook);
    if (name === undefined) continue;
    const text = stringOf(value, cell, notebook);
    notebook.strings.set(name, appended === undefined ? text : [...(notebook.strings.get(name) ?? []), ...text]);
    notebook.frames.set(name, frame);
  }
}

function readExpression(tokens: readonly Token[], cell: Cell, notebook: Notebook): Frame {
  let frame: Frame = { sources: [] };
  for (const [index, token] of tokens.entries()) {
    const isMember = tokens[index - 1]?.text === '.';
    const args = argumentsAt(tokens, index + 1);
    if (token.kind === 'bracket') {
      const inner = token.items.map((item) => readExpression(splitAssignment(item).value, cell, notebook));
      frame = inner.reduce(combine, index > 0 && token.text === '[' ? { sources: frame.sources } : frame);
    } else if (token.kind === 'word' && !isMember)
      frame = combine(frame, notebook.frames.get(token.text) ?? { sources: [] });
    else if (token.kind === 'word') {
      if (!KEEPS_COLUMNS.test(token.text)) frame = { sources: frame.sources };
      if (args?.[0]) frame = readCall({ tokens, index, args }, frame, cell, notebook);
    }
  }
  return frame;
}

function combine(left: Frame, right: Frame): Frame {
  if (left.sources.length === 0 || right.sources.length === 0) return left.sources.length === 0 ? right : left;
  return { sources: [...new Set([...left.sources, ...right.sources])].slice(0, MAX_SOURCES) };
}

interface MethodCall {
  readonly tokens: readonly Token[];
  /** Of the method's name. */
  readonly index: number;
  readonly args: readonly (readonly Token[])[];
}

function readCall({ tokens, index, args }: MethodCall, frame: Frame, cell: Cell, notebook: Notebook): Frame {
  const method = tokens[index]?.text ?? '';
  const receiver = tokens[index - 2]?.text ?? '';
  const argument = (place: number): Parts => stringOf(splitAssignment(args[place] ?? []).value, cell, notebook);
  const place = toSource(cell.code, spanOfTokens(tokens.slice(index, index + 2)));
  if (method === 'sql' && SESSIONS.test(receiver)) {
    const keywords = args.slice(1).filter((tokens) => !['args', undefined].includes(splitAssignment(tokens).name));
    const query =
      keywords.length > 0 ? format(argument(0), keywords, (value) => stringOf(value, cell, notebook)) : argument(0);
    notebook.statements.push(query);
    const selects = /^[\s(]*(?:select|with)\b[^;]*$/i.test(textOfParts(query));
    return selects ? combine(frame, { sources: [[made('(', place), ...query, made('\n)', place)]], query }) : frame;
  }
  const inSession = tokens.slice(0, index).some(({ text }) => SESSIONS.test(text)) && frame.sources.length === 0;
  if ((method === 'table' && inSession) || (method === 'forName' && receiver === 'DeltaTable')) {
    const table = argument(method === 'table' ? 0 : 1);
    notebook.statements.push(selectFrom([table], place));
    return combine(frame, { sources: [table] });
  }
  if (receiver === 'widgets' && args.length > 1 && argument(1).every(isPiece))
    notebook.widgets.set(textOfParts(argument(0)), textOfParts(argument(1)));
  else if (WRITES.test(method) || TEMPORARY_VIEWS.test(method)) {
    const appends = method === 'insertInto' || /\bappend\b/.test(textOf(cell.code.sql, spanOfTokens(tokens)));
    const [before, after] = !WRITES.test(method)
      ? ['create or replace temporary view ', ' as ']
      : appends
        ? ['insert into ', ' ']
        : ['create or replace table ', ' as '];
    // saveAsTable appends by name, and INSERT by position.
    const query = appends && method !== 'insertInto' ? undefined : frame.query;
    notebook.statements.push([
      made(before, place),
      ...argument(0),
      made(after, place),
      ...(query ?? selectFrom(frame.sources, place)),
    ]);
  }
  return frame;
}

function selectFrom(sources: readonly Parts[], place: Span): Parts {
  const relations = sources.flatMap((source, index) => [made(index === 0 ? ' from ' : ', ', place), ...source]);
  return [made('select ', place), { name: '', source: place, bound: false }, ...relations];
}
