import type { Column, Edge, Scope } from '../../lineage/types';
import type { ColumnSource } from '../../protocol';
import { append, uniqueBy } from '../../support/collections';
import type { Span } from '../../text/span';
import { scopeName } from '../assets';
import type { Context } from '../context';
import type { Unit } from '../document';
import { allColumns } from '../sql/columns';
import { Ids } from '../ids';

/** The ids of one statement's scopes and columns, and the places where each is named. */
export class QueryIndex {
  private readonly ids = new Ids();
  private readonly assigned = new Map<Scope | Column, string>();
  private readonly named = new Map<Scope | Column, Span[]>();
  private readonly read = new Set<Column>();
  private readonly nameStarts = new Set<number>();

  constructor(
    private readonly context: Context,
    readonly unit: Unit,
    scopes: readonly Scope[],
  ) {
    // In order of position, so that numbering does not depend on the order of analysis.
    const ordered = [...scopes].sort((a, b) => a.span.start - b.span.start || b.span.end - a.span.end);
    for (const scope of ordered) this.assign(scope);
    for (const scope of ordered) this.assignColumns(scope);
    this.noteMentions();
  }

  cardId(scope: Scope): string | undefined {
    return this.assigned.get(scope);
  }

  columnId(column: Column): string {
    return this.assigned.get(column) ?? '';
  }

  mentions(of: Scope | Column): readonly Span[] {
    return this.named.get(of) ?? [];
  }

  isRead(column: Column): boolean {
    return this.read.has(column);
  }

  /** A name that could belong to several tables is drawn from each of them. */
  sources(edges: readonly Edge[]): ColumnSource[] {
    const sources = edges.flatMap(({ column, role }) =>
      candidates(column).flatMap((candidate) => {
        const id = this.assigned.get(candidate);
        return id === undefined ? [] : [{ column: id, role }];
      }),
    );
    return sources.length > 1 ? uniqueBy(sources, ({ column, role }) => `${role}:${column}`) : sources;
  }

  private assign(scope: Scope): string {
    let id = this.assigned.get(scope);
    if (id === undefined) {
      id = this.ids.take(`${scope.owner ? `${this.assign(scope.owner)}/` : ''}${this.ownId(scope)}`);
      this.assigned.set(scope, id);
    }
    return id;
  }

  private ownId(scope: Scope): string {
    const name = scope.table ? scopeName(this.context, this.unit, scope) : scope.name;
    const prefix = scope.kind === 'table' || scope.kind === 'target' ? scope.kind : scope.placement;
    return name === undefined ? prefix : `${prefix}:${name.toLowerCase()}`;
  }

  private assignColumns(scope: Scope): void {
    const card = this.assign(scope);
    for (const column of allColumns(scope)) {
      this.assigned.set(column, this.ids.take(`${card}.${column.name?.toLowerCase() ?? '?'}`));
      if (column.nameSpan && column.expression) this.nameStarts.add(column.nameSpan.start);
      for (const edge of column.sources) this.read.add(edge.column);
    }
  }

  private noteMentions(): void {
    const note = (of: Scope | Column, span: Span): void => {
      if (!this.assigned.has(of) || span.start === span.end) return;
      append(this.named, of, span);
    };
    for (const reference of this.unit.lineage.references) {
      if (reference.kind === 'relation') note(reference.target, reference.span);
      else if (reference.kind === 'qualifier') note(reference.input.scope, reference.span);
      else if (reference.kind === 'column') {
        // A bare select item is the place of the column that it makes.
        if (this.nameStarts.has(reference.span.start)) continue;
        for (const { column } of reference.bindings) for (const one of candidates(column)) note(one, reference.span);
      }
    }
  }
}

function candidates(column: Column): Column[] {
  return column.scope.kind === 'unresolved' ? column.sources.map((edge) => edge.column) : [column];
}
