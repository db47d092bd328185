import type { Output, Reference, StatementLineage } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import { toSource } from '../../text/fragment';
import { LineIndex } from '../../text/line-index';
import { tokenize } from '../../syntax/tokenize';
import { spanTouches, textOf, type Span } from '../../text/span';
import type { Workspace } from '../../workspace';
import { intern } from '../../support/intern';
import type { AnalysedFragment, FileAnalysis, FileSummary } from '../../workspace/types';
import { ddlFacts, type DdlFact } from './ddl';
import { hashText } from './hash';
import { changesRows, rowsOf } from './rows';
import type { Scribe } from './scribe';
import { scriptState, variablesTerm, wordsOf, type ScriptState } from './script-state';
import { TermBuilder, type Term, type Terms } from './terms';
import { columnKeys, columnsTakenBy, gapOf, grainOf, spelledOut, unverifiedCounts } from './traits';
import { valueOf } from './values';

/** What a file does, in a form that can be compared and is small enough to keep for every file. */
export interface Meaning {
  readonly terms: Terms;
  readonly effects: readonly Effect[];
  /** A hash of the text that has no terms: what was not understood, calls, and functions' bodies. */
  readonly opaque: number;
  readonly opaqueLine: number | undefined;
  /** Each CREATE INDEX, with the words after its table's name, in lower case. */
  readonly indexes: readonly { readonly asset: AssetId; readonly words: readonly string[]; readonly line: number }[];
  readonly ddl: readonly DdlFact[];
}

/** What one statement does to one asset. */
export interface Effect {
  readonly target: AssetId;
  readonly operation: Output['operation'];
  readonly line: number;
  /** The rows that it gives, changes or removes. */
  readonly rows: Term;
  /** False for UPDATE and bare DDL, which leave the set of rows as it is. */
  readonly changesRows: boolean;
  /** Its columns are the target's column list. */
  readonly definesShape: boolean;
  readonly columns: readonly EffectColumn[];
  readonly takenColumns: readonly { readonly column: string; readonly to?: string }[];
  readonly grain: string | undefined;
  readonly unverifiedCounts: string;
  /** It matches columns by position, so their types must agree. */
  readonly positional: boolean;
  readonly gap: string | undefined;
}

export interface EffectColumn {
  readonly key: string;
  readonly name: string | null;
  /** The name as the database folds it, which tells `a` from `"A"`. */
  readonly folded: string | null;
  /** DDL declares it, and no query fills it. */
  readonly isDeclared: boolean;
  /** For a declared column, its default, if it has one. */
  readonly value: Term | undefined;
  readonly line: number;
}

const meanings = new WeakMap<FileSummary, Meaning>();

export function meaningOf(workspace: Workspace, path: string): Meaning | undefined {
  const summary = workspace.summary(path);
  const known = summary && meanings.get(summary);
  if (known || !summary) return known;
  const analysis = workspace.analysis(path);
  return analysis && rememberMeaning(analysis);
}

/** Give this to a workspace as `onAnalysis`, and the first check need not analyse each consumer again. */
export function rememberMeaning(analysis: FileAnalysis): Meaning {
  let meaning = meanings.get(analysis.summary);
  if (!meaning) meanings.set(analysis.summary, (meaning = buildMeaning(analysis)));
  return meaning;
}

function buildMeaning(analysis: FileAnalysis): Meaning {
  const terms = new TermBuilder();
  const lines = new LineIndex(analysis.text);
  const effects: Effect[] = [];
  const opaque: { words: string; line: number }[] = [];
  const indexes: Meaning['indexes'][number][] = [];
  const ddl: DdlFact[] = [];
  for (const part of analysis.fragments) {
    const scribe = newScribe(terms, analysis, part, lines);
    const state = scriptState(part.script);
    scribe.variables = variablesTerm(scribe, part, state);
    for (const statement of part.lineage.statements)
      effects.push(...effectsOf(scribe, analysis, part, state, statement));
    indexes.push(...indexesOf(scribe, part));
    for (const fact of ddlFacts(scribe, part)) ddl.push(fact);
    for (const span of [...state.opaque, ...unreadSpans(part)]) {
      opaque.push({ words: wordsOf(part.fragment.sql, [span], part.dialect), line: scribe.lineOf(span) });
    }
  }
  return {
    terms: terms.finish(),
    indexes,
    ddl,
    effects,
    opaque: hashText(opaque.map(({ words }) => words).join('\n')),
    opaqueLine: opaque[0]?.line,
  };
}

function indexesOf(scribe: Scribe, { script, lineage, fragment, dialect }: AnalysedFragment): Meaning['indexes'] {
  return script.statements.flatMap((statement) => {
    const name = statement.kind === 'other' ? statement.mentions[0]?.at(-1) : undefined;
    if (!name || !/^create\s+(\w+\s+){0,3}index\b/i.test(textOf(fragment.sql, statement.span))) return [];
    const [table, namesake] = lineage.tables.filter((each) => each.name.name.key === name.key);
    const tokens = tokenize(fragment.sql.slice(name.span.end, statement.span.end), dialect);
    const words = tokens
      .filter(({ kind }) => kind === 'word' || kind === 'quoted')
      .map(({ text }) => intern(text.toLowerCase()));
    return table?.asset === undefined || namesake
      ? []
      : [{ asset: table.asset, words, line: scribe.lineOf(statement.span) }];
  });
}

/** The whole statement around each problem, since recovery may have skipped more than the problem's own text. */
function unreadSpans({ script }: AnalysedFragment): Span[] {
  const spans = script.problems.map(
    ({ span }) => script.statements.find((each) => spanTouches(each.span, span.start))?.span ?? span,
  );
  return [...new Set(spans)];
}

function newScribe(terms: TermBuilder, analysis: FileAnalysis, part: AnalysedFragment, lines: LineIndex): Scribe {
  const references = new Map<Extract<Reference, { node: unknown }>['node'], Reference>();
  for (const reference of part.lineage.references) if ('node' in reference) references.set(reference.node, reference);
  return {
    terms,
    fragment: part.fragment,
    source: analysis.text,
    ownAsset: analysis.kind === 'dbt' ? part.asset : undefined,
    references,
    values: new Map(),
    rows: new Map(),
    inputRows: new Map(),
    orders: new Map(),
    variables: undefined,
    lineOf: (span) => lines.positionAt(toSource(part.fragment, span).start).line + 1,
  };
}

function effectsOf(
  scribe: Scribe,
  analysis: FileAnalysis,
  part: AnalysedFragment,
  state: ScriptState,
  statement: StatementLineage,
): Effect[] {
  // Upstream first, so that a long chain of CTEs needs no deep recursion.
  for (const scope of statement.scopes) {
    if (scope.placement !== 'cte' && scope.kind !== 'target') continue;
    rowsOf(scribe, scope);
    for (const column of [...scope.columns, ...scope.discovered]) valueOf(scribe, column);
  }
  const conditions = state.conditions.get(statement.node);
  return statement.outputs.flatMap((output) => {
    const target = output.table ? output.table.asset : consumerOf(analysis, part, statement);
    if (target === undefined || output.table?.temporary || (part.variant === 'hook' && !output.table)) return [];
    const effect = describeOutput(scribe, part, statement, output, target);
    if (!conditions) return [effect];
    const guard = scribe.variables === undefined ? [] : [scribe.variables];
    return [
      {
        ...effect,
        rows: scribe.terms.node(`if ${wordsOf(part.fragment.sql, conditions, part.dialect)}`, [effect.rows, ...guard]),
      },
    ];
  });
}

/** A bare query in a routine feeds the routine; elsewhere, the file or dbt node. */
function consumerOf({ summary }: FileAnalysis, part: AnalysedFragment, statement: StatementLineage): AssetId {
  if (!statement.routine) return part.asset;
  const { start } = toSource(part.fragment, statement.span);
  return (
    summary.flows.find(({ operation, span }) => operation === 'select' && spanTouches(span, start))?.target ??
    part.asset
  );
}

function describeOutput(
  scribe: Scribe,
  part: AnalysedFragment,
  statement: StatementLineage,
  output: Output,
  target: AssetId,
): Effect {
  const { scope, operation } = output;
  const keys = columnKeys(scope.columns);
  const columns = scope.columns.map((column, position): EffectColumn => {
    const isDeclared = operation === 'create' && !changesRows(scope) && !column.expression;
    return {
      key: keys[position] ?? '',
      name: column.name === null ? null : intern(column.name),
      folded: column.key === null || column.anyCase ? null : intern(column.key),
      isDeclared,
      value: isDeclared ? defaultOf(scribe, part, statement, position) : valueOf(scribe, column),
      line: scribe.lineOf(spelledOut(column).span),
    };
  });
  const rows = rowsOf(scribe, scope);
  // A test's own columns mean nothing: whatever it reads may change its verdict.
  const isCheck = part.variant === 'uses';
  return {
    target,
    operation,
    line: scribe.lineOf(statement.span),
    rows: isCheck ? scribe.terms.set('check', [rows, ...columns.flatMap(({ value }) => value ?? [])]) : rows,
    changesRows: changesRows(scope),
    definesShape: operation === 'create' || (operation === 'select' && part.variant === 'full'),
    columns: isCheck ? [] : columns,
    takenColumns: columnsTakenBy(statement),
    grain: grainOf(scribe, scope),
    unverifiedCounts: unverifiedCounts(statement, output),
    positional:
      (operation !== 'create' && operation !== 'select') || statement.scopes.some(({ kind }) => kind === 'set'),
    gap: gapOf(scribe, statement),
  };
}

function defaultOf(
  { terms }: Scribe,
  { fragment, dialect }: AnalysedFragment,
  { node }: StatementLineage,
  position: number,
): Term | undefined {
  const span = node.kind === 'create' && !node.from?.length ? node.columns?.[position]?.defaultSpan : undefined;
  return span && terms.node(`default ${wordsOf(fragment.sql, [span], dialect)}`);
}
