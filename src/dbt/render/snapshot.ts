import type { NodeContext } from '../context/node-context';
import { asObject, asText, asTexts } from '../json';
import { nodeConfig } from '../nodes/config';
import type { AddedColumn } from '../types';
import { referTo, type Draft } from './draft';
import { yamlEntry, YamlSql } from './yaml-sql';

export function renderYamlSnapshot(context: NodeContext): Draft {
  const { value, spanOf } = yamlEntry(context);
  const relation = referTo(context, asText(value.relation) ?? '', spanOf('relation'));
  if (!relation) return {};
  const sql = new YamlSql(context, spanOf('name')).write('select * from ').write(relation.text(), spanOf('relation'));
  return { variants: [{ kind: 'full', fragment: sql.fragment() }] };
}

export function snapshotColumns({ host, root, entry }: NodeContext): AddedColumn[] {
  const config = nodeConfig(host, root, entry.id);
  const key = asTexts(config.unique_key).flatMap(namesIn);
  const changed = [
    ...asTexts(config.updated_at),
    ...asTexts(config.check_cols).filter((name) => name !== 'all'),
  ].flatMap(namesIn);
  const renamed = asObject(config.snapshot_meta_column_names);
  const column = (name: string, type: string, from: string[]): AddedColumn => ({
    name: asText(renamed[name]) ?? name,
    type,
    from,
  });
  return [
    column('dbt_scd_id', 'text', [...new Set([...key, ...changed])]),
    ...['dbt_updated_at', 'dbt_valid_from', 'dbt_valid_to'].map((name) => column(name, 'timestamp', changed)),
    ...(config.hard_deletes === 'new_record' ? [column('dbt_is_deleted', 'text', key)] : []),
  ];
}

/** A key may be an expression, such as `id || '-' || line_no`. Strings, functions and types in it are not columns. */
function namesIn(expression: string): string[] {
  return expression.replace(/'[^']*'|(::|\bas\b)\s*\w+|\w+\s*\(/gi, ' ').match(/[\p{L}_][\p{L}\d_$]*/gu) ?? [];
}
