import { qualifierOf } from '../../lineage/context';
import type { Binding, Column, JoinLineage, Reference, Scope } from '../../lineage/types';
import { quoteName } from '../../syntax/quote-name';
import { spanContains, textOf, type Span } from '../../text/span';
import type { Unit } from '../document';
import { allScopes } from '../sql/columns';

interface Split {
  readonly rewrites: { readonly span: Span; readonly text: string }[];
  /** References that the rewrites already cover. */
  readonly handled: Set<Reference>;
}

/** A USING whose two sides no longer share a name becomes an ON, and the names that it merged get their table's. */
export function splitUsingJoins(unit: Unit, renamed: ReadonlySet<Column>, to: string): Split {
  const split: Split = { rewrites: [], handled: new Set() };
  for (const scope of allScopes(unit.lineage)) {
    for (const { join } of scope.inputs) {
      const isLopsided = join?.keys.some(({ left, right }) => renamed.has(left.column) !== renamed.has(right.column));
      // A full join's merged column is either side's, which no qualified name can say.
      if (join?.node.using && isLopsided && join.node.type !== 'full') splitJoin(unit, scope, join, renamed, to, split);
    }
  }
  return split;
}

function splitJoin(
  { fragment, lineage, dialect }: Unit,
  scope: Scope,
  join: JoinLineage,
  renamed: ReadonlySet<Column>,
  to: string,
  split: Split,
): void {
  const { sql } = fragment;
  const spell = ({ column, input }: Binding, written: Span): string | undefined => {
    const table = input && qualifierOf(input);
    const name = renamed.has(column) ? to : textOf(sql, written);
    return table && `${table.quoted ? textOf(sql, table.span) : quoteName(dialect, table.text)}.${name}`;
  };
  const names = join.node.using ?? [];
  const sides = join.keys.map(({ left, right }, position) =>
    [left, right].map((side) => spell(side, names[position]?.span ?? join.node.span)),
  );
  const first = names[0]?.span.start ?? 0;
  const keyword = /using\s*\(?\s*$/i.exec(sql.slice(join.node.relation.span.end, first));
  if (!keyword || sides.flat().includes(undefined)) return;
  const [on, and] = keyword[0].startsWith('U') ? ['ON', 'AND'] : ['on', 'and'];
  const clause = { start: first - keyword[0].length, end: join.node.span.end };
  split.rewrites.push({ span: clause, text: `${on} ${sides.map((pair) => pair.join(' = ')).join(` ${and} `)}` });

  const keyed = new Set(join.keys.flatMap(({ left, right }) => [left.column, right.column]));
  for (const reference of lineage.references) {
    if (reference.kind !== 'column' || reference.scope !== scope) continue;
    if (spanContains(clause, reference.span)) split.handled.add(reference);
    const isBare = 'kind' in reference.node && reference.node.kind === 'column' && reference.node.name.length === 1;
    const side = reference.bindings.find(({ column }) => renamed.has(column)) ?? reference.bindings[0];
    const text = isBare && side && keyed.has(side.column) ? spell(side, reference.span) : undefined;
    if (text === undefined) continue;
    split.rewrites.push({ span: reference.span, text });
    split.handled.add(reference);
  }
}
