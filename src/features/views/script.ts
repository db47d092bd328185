import type { Column, Edge, Scope, Table } from '../../lineage/types';
import { columnKey } from '../../model/asset';
import { composeRoles } from '../../model/role';
import type { Card, CardColumn, CardEdge, ColumnSource, View } from '../../protocol';
import { reach, uniqueBy } from '../../support/collections';
import { clip } from '../../support/words';
import { replaceHoles } from '../../text/fragment';
import { scopeName } from '../assets';
import type { Context } from '../context';
import { fileName, locate, type Document, type Unit } from '../document';
import { allColumns, derivationOf, isComputed } from '../sql/columns';
import { gapsOf } from '../sql/gaps';
import { dedented } from '../sql/text';
import { originals } from '../provenance/steps';
import { viewOfNothing } from './empty';
import { cardKindOf } from './facts';
import { Ids } from '../ids';
import { brokenReason, statementList, statementsOf, type FileStatement } from '../statements';

const MAX_STATEMENTS = 500;
const MAX_SQL = 4000;

/** A file's statements, each a card between the tables that it reads and writes. */
export function scriptView(context: Context, document: Document): View {
  const statements = statementsOf(context, document);
  if (statements.length === 0) return viewOfNothing('script', document);
  const picture = new ScriptPicture(context);
  statements.slice(0, MAX_STATEMENTS).forEach((statement, index) => {
    if (statement.unit.variant !== 'incremental') picture.add(statement, index);
  });
  const message = `Only the first ${MAX_STATEMENTS} of ${statements.length} statements are drawn.`;
  return {
    kind: 'script',
    key: `script:${document.uri}`,
    title: fileName(document.path),
    uri: document.uri,
    dialect: document.analysis.dialect.dialect.name,
    cards: picture.cards,
    edges: picture.edges,
    statements: statementList(statements, document),
    notices: statements.length > MAX_STATEMENTS ? [{ message, tone: 'warning' }] : undefined,
    broken: brokenReason(document, { start: 0, end: document.text.length }),
  };
}

interface TableCard {
  readonly id: string;
  readonly columns: CardColumn[];
  readonly byName: Map<string, { readonly id: string; readonly sources: ColumnSource[] }>;
  readonly mentions: NonNullable<Card['location']>[];
}

class ScriptPicture {
  readonly cards: Card[] = [];
  readonly edges: CardEdge[] = [];
  private readonly ids = new Ids();
  private readonly tables = new Map<Table | string, TableCard>();

  constructor(private readonly context: Context) {}

  add({ unit, statement, id: wanted, verb, span }: FileStatement, index: number): void {
    const id = this.ids.take(wanted);
    const location = unit.document.locate(span);
    const results = statement.outputs.map(({ scope }) => scope);
    const feeding = reach(results, (scope) => ownInputs(scope, ['from', 'branch', 'value']));
    const existing = new Set(results.flatMap((scope) => ownInputs(scope, ['self'])));
    for (const scope of statement.scopes) {
      if (scope.kind !== 'table' || (existing.has(scope) && !feeding.has(scope))) continue;
      const from = this.table(unit, scope).id;
      this.edges.push({
        id: this.ids.take(`${from}>${id}`),
        from,
        to: id,
        use: feeding.has(scope) ? 'flow' : 'filter',
        location,
      });
    }
    const columns = statement.outputs.flatMap(({ scope, table, operation }) => {
      const target = table && this.table(unit, scope, table);
      if (target)
        this.edges.push({
          id: this.ids.take(`${id}>${target.id}`),
          from: id,
          to: target.id,
          use: 'flow',
          label: operation,
          location,
        });
      return scope.columns.map((column) => this.statementColumn(unit, id, column, target));
    });
    const gaps = statement.scopes.flatMap((scope) => gapsOf(unit, scope));
    this.cards.push({
      id,
      kind: 'statement',
      name: verb,
      detail: `line ${location.range.start.line + 1}`,
      columns,
      rowSources: this.sources(
        unit,
        statement.scopes.flatMap(({ rowSources }) => rowSources),
      ),
      gaps: uniqueBy(gaps, ({ reason }) => reason).map(({ reason, remedy, span: at }) => ({
        reason,
        remedy,
        location: locate(unit, at),
      })),
      location,
      sql: clip(dedented(unit, statement.span), MAX_SQL),
      query: { uri: unit.document.uri, statement: index },
    });
  }

  private statementColumn(unit: Unit, card: string, column: Column, target: TableCard | undefined): CardColumn {
    const id = this.ids.take(`${card}.${columnKey(column.name ?? '?')}`);
    if (target && column.name !== null) this.tableColumn(target, column).sources.push({ column: id, role: 'identity' });
    const computed = [...originals([column])].find(
      (one) => one.scope.statement === column.scope.statement && isComputed(one),
    );
    return {
      id,
      name: replaceHoles(column.name ?? '(unnamed)'),
      derivation: derivationOf(computed ?? column),
      expression: computed?.expression && clip(dedented(unit, computed.expression.span), MAX_SQL),
      sources: this.sources(unit, column.sources),
      location: locate(unit, column.span),
    };
  }

  /** Collapses a statement's own CTEs and subqueries, and stops at any table, temporary ones included. */
  private sources(unit: Unit, edges: readonly Edge[]): ColumnSource[] {
    const pending = new Map(edges.map(({ column, role }) => [`${column.id}:${role}`, { column, role }]));
    const sources: ColumnSource[] = [];
    for (const { column, role } of pending.values()) {
      if (column.scope.kind === 'table') {
        sources.push({ column: this.tableColumn(this.table(unit, column.scope), column).id, role });
        continue;
      }
      for (const edge of column.sources) {
        const composed = composeRoles(role, edge.role);
        pending.set(`${edge.column.id}:${composed}`, { column: edge.column, role: composed });
      }
    }
    return sources;
  }

  private table(unit: Unit, scope: Scope, table = scope.table): TableCard {
    const key = table?.asset ?? table ?? '';
    let known = this.tables.get(key);
    if (!known) {
      const name = scopeName(this.context, unit, scope) ?? table?.displayName ?? 'table';
      known = { id: this.ids.take(`table:${name.toLowerCase()}`), columns: [], byName: new Map(), mentions: [] };
      this.tables.set(key, known);
      const kind = table?.temporary ? 'temporary' : cardKindOf(table?.kind ?? 'table');
      const { id, columns, mentions } = known;
      this.cards.push({
        id,
        kind,
        name,
        columns,
        mentions,
        asset: table?.asset,
        state: table?.dropped && !table.temporary ? 'dropped' : undefined,
      });
      for (const reference of unit.lineage.references) {
        if (reference.kind === 'relation' && reference.target.table === table)
          mentions.push(locate(unit, reference.span));
      }
      if (scope.kind === 'table')
        for (const column of allColumns(scope)) if (!column.wildcard) this.tableColumn(known, column);
    }
    return known;
  }

  private tableColumn(
    table: TableCard,
    { name, type }: Column,
  ): { readonly id: string; readonly sources: ColumnSource[] } {
    const key = columnKey(name ?? '?');
    let known = table.byName.get(key);
    if (!known) {
      known = { id: this.ids.take(`${table.id}.${key}`), sources: [] };
      table.byName.set(key, known);
      table.columns.push({ ...known, name: replaceHoles(name ?? '(unnamed)'), type, derivation: 'source' });
    }
    return known;
  }
}

function ownInputs({ inputs }: Scope, uses: readonly Scope['inputs'][number]['use'][]): Scope[] {
  return inputs.filter(({ use }) => uses.includes(use)).map(({ scope }) => scope);
}
