import { compiledSql } from '../dbt';
import { traceScript } from '../lineage/trace';
import type { Scope } from '../lineage/types';
import type { CursorParams } from '../protocol';
import { reach } from '../support/collections';
import { parseScript } from '../syntax/parse';
import { plainFragment, toSource } from '../text/fragment';
import { spanContains, spanLength, spanTouches } from '../text/span';
import type { Context } from './context';
import { documentOf, type Unit } from './document';
import { allScopes } from './sql/columns';
import { sqlOf } from './sql/text';
import { subjectAt } from './subject';

/** A query that returns the rows of the CTE at the cursor, with only the CTEs that it needs. */
export function queryUpToCte(context: Context, params: CursorParams): { name: string; sql: string } | null {
  const [unit, target] = cteAt(context, params) ?? [];
  if (!unit || !target?.cte) return null;
  const needed = neededCtes(target);
  const definitions = [...ephemeralCtes(context, unit, target), ...needed.map((scope) => definitionOf(unit, scope))];
  const recursive = /\bwith\s+recursive\b/i.test(sqlOf(unit, target.statement.span)) && needed.some(isRecursive);
  const result = `select * from ${sqlOf(unit, target.cte.name.span)}`;
  return {
    name: target.cte.name.text,
    sql: `${assemble(definitions, recursive ? 'with recursive' : 'with', result)}\n`,
  };
}

/** The CTE that the cursor names, else the innermost one that it is in. */
function cteAt(context: Context, params: CursorParams): readonly [Unit, Scope] | undefined {
  const meaning = subjectAt(context, params)?.meaning;
  const named =
    meaning?.kind === 'relation' ? meaning.scope : meaning?.kind === 'alias' ? meaning.input.scope : undefined;
  if (meaning && 'unit' in meaning && named?.cte) return [meaning.unit, named];
  const document = documentOf(context, params.uri);
  const offset = document?.lines.offsetAt(params.position) ?? 0;
  for (const unit of document?.units ?? []) {
    const [innermost] = allScopes(unit.lineage)
      .filter(({ cte }) => cte && spanTouches(toSource(unit.fragment, cte.span), offset))
      .sort((a, b) => spanLength(a.span) - spanLength(b.span));
    if (innermost) return [unit, innermost];
  }
  return undefined;
}

/** Unused CTEs nested in a needed one are copied with it, so what they read is needed too. */
function upstreamScopes(target: Scope): Scope[] {
  const nested = target.statement.scopes.filter(({ cte, owner }) => cte && owner);
  const next = (scope: Scope): Scope[] =>
    scope.kind === 'table'
      ? []
      : [...scope.inputs.map((input) => input.scope), ...nested.filter(({ owner }) => owner === scope)];
  return [...reach([target], next)];
}

function neededCtes(target: Scope): Scope[] {
  const ctes = upstreamScopes(target)
    .filter(({ cte }) => cte)
    .sort((a, b) => a.span.start - b.span.start);
  const outermost: Scope[] = [];
  for (const scope of ctes) {
    const last = outermost.at(-1);
    if (!last || !spanContains(last.span, scope.span) || scope === target) outermost.push(scope);
  }
  return outermost;
}

function isRecursive(scope: Scope): boolean {
  return upstreamScopes(scope).some(
    ({ inputs, cte }) => !cte && inputs.some((input) => input.scope.cte && spanContains(input.scope.span, input.span)),
  );
}

interface Definition {
  readonly key: string;
  readonly sql: string;
}

function definitionOf(unit: Unit, { cte, span }: Scope): Definition {
  return { key: cte?.name.key ?? '', sql: sqlOf(unit, cte?.span ?? span).replace(/\n([ \t]*\r?\n)+/g, '\n\n') };
}

/** One WITH cannot define a name twice, so a CTE that shadows an earlier one starts a nested query. */
function assemble(definitions: readonly Definition[], keyword: string, result: string): string {
  const clash = definitions.findIndex(({ key }, index) => definitions.findIndex((other) => other.key === key) < index);
  const own = clash < 0 ? definitions : definitions.slice(0, clash);
  const body =
    clash < 0 ? result : `select * from (\n${assemble(definitions.slice(clash), keyword, result)}\n) as shadowed`;
  return `${keyword} ${own.map(({ sql }) => sql).join(',\n\n')}\n\n${body}`;
}

/** dbt adds the ephemeral models that a query reads as CTEs of their own. */
function ephemeralCtes(context: Context, unit: Unit, target: Scope): Definition[] {
  const read = upstreamScopes(target).flatMap(({ table }) =>
    table?.name.name.text.startsWith('__dbt__cte__') ? [table.name.name.key] : [],
  );
  const node = read.length > 0 ? context.workspace.dbtNode(unit.asset) : undefined;
  const sql = node && compiledSql(context.workspace.dbt, node.root, node.id);
  if (sql === undefined) return [];
  const fragment = plainFragment(sql);
  const { dialect } = unit;
  const compiled: Unit = { ...unit, fragment, lineage: traceScript(parseScript(sql, dialect), sql, { dialect }) };
  const injected = allScopes(compiled.lineage).filter(({ cte, owner }) => cte && !owner && read.includes(cte.name.key));
  const needed = [...new Set(injected.flatMap(neededCtes))].sort((a, b) => a.span.start - b.span.start);
  return needed.map((scope) => definitionOf(compiled, scope));
}
