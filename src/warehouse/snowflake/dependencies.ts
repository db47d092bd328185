import { isRelationKind } from '../../model/snapshot';
import { batches } from '../collections';
import type { FoundObject } from '../findings';
import { asName, asText, type Row } from '../values';
import { objectInDomain } from './names';
import type { SnowflakeContext } from './sources';

const DEPENDENCIES = `
with wanted as (select n.value::string as name from table(flatten(input => parse_json(?))) n)
select distinct referenced_database, referenced_schema, referenced_object_name, referenced_object_domain,
       referencing_database, referencing_schema, referencing_object_name, referencing_object_domain
  from snowflake.account_usage.object_dependencies
 where referenced_database || '.' || referenced_schema || '.' || referenced_object_name in (select name from wanted)
    or referencing_database || '.' || referencing_schema || '.' || referencing_object_name in (select name from wanted)`;

export async function readDependencies(context: SnowflakeContext, objects: readonly FoundObject[]): Promise<boolean> {
  const { session, findings, sources } = context;
  const endOf = (row: Row, side: string): FoundObject | undefined => {
    const name = asName(row[`${side}_database`], row[`${side}_schema`], row[`${side}_object_name`]);
    return name && objectInDomain(findings, asText(row[`${side}_object_domain`]) ?? 'TABLE', name);
  };
  for (const batch of batches(objects, 1000)) {
    for (const row of await session.query(DEPENDENCIES, [JSON.stringify(batch.map(({ name }) => name.join('.')))])) {
      const [source, target] = [endOf(row, 'referenced'), endOf(row, 'referencing')];
      if (!source || !target) continue;
      const kind = isRelationKind(target.kind) ? 'dependency' : 'read';
      findings.edge({ source: source.id, target: target.id, kind }, { source: sources.dependencies.name });
    }
  }
  return true;
}
