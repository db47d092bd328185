import { compiledSql } from '../dbt';
import type { FileParams } from '../protocol';
import type { Context } from './context';
import { documentOf } from './document';
import { sqlOf } from './sql/text';

/** A dbt file's SQL after Jinja, or the SQL found in any other file. */
export function renderedSql(context: Context, { uri }: FileParams): string | null {
  const document = documentOf(context, uri);
  if (!document) return null;
  const { nodes, kind } = document.analysis;
  const parts =
    kind === 'dbt'
      ? nodes.flatMap(({ address }) => compiledSql(context.workspace.dbt, address.root, address.id) ?? [])
      : document.units.map((unit) => sqlOf(unit, { start: 0, end: unit.fragment.sql.length }));
  return parts.length > 0 ? parts.join('\n;\n\n') : null;
}
