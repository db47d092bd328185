import type { Note, Output, ScriptLineage, StatementLineage, Table } from '../../lineage/types';
import type { AssetFacts, AssetId, AssetTag, ColumnFacts } from '../../model/asset';
import type { ContainerFacts } from '../../model/flow';
import { displayName, type Schema } from '../../model/schema';
import { replaceHoles } from '../../text/fragment';
import { intern, internOptional } from '../../support/intern';
import { addressOf, columnFactsOf, copySchema } from '../names/convert';
import { rankOf } from '../names/history';
import { widen } from '../names/schemas';
import { BROKEN, isBroken } from './broken';
import type { FlowContext } from './flows';
import { isContainer } from './reads';
import type { Export } from './unit';

/** The statements of a script that create, alter or drop one table. */
type Shaping = readonly { readonly statement: StatementLineage; readonly output: Output }[];

export function shapingOf({ statements }: ScriptLineage): Map<Table, Shaping> {
  const shaping = new Map<Table, Shaping>();
  for (const statement of statements) {
    for (const output of statement.outputs) {
      const { table, operation } = output;
      if (table?.asset === undefined || isContainer(table) || !['create', 'alter', 'drop'].includes(operation))
        continue;
      shaping.set(table, [...(shaping.get(table) ?? []), { statement, output }]);
    }
  }
  return shaping;
}

export function exportOf(
  { lineage, tables }: Pick<FlowContext, 'lineage' | 'tables'>,
  table: Table,
  shaping: Shaping,
): Export {
  let schema: Schema | undefined = table.schema;
  const before = tables.of(table.asset);
  const [first] = shaping;
  // CREATE … IF NOT EXISTS leaves alone the table that an earlier migration made.
  if (
    before?.schema &&
    !before.outside &&
    first?.statement.node.kind === 'create' &&
    first.statement.node.ifNotExists
  ) {
    const declared = first.output.schema?.columns.map(({ key }) => key).join('\0');
    if (shaping.length === 1) schema = before.schema;
    else if (schema && declared !== before.schema.columns.map(({ key }) => key).join('\0')) {
      schema = { ...widen(before.schema, schema), open: 'a later migration describes it differently' };
    }
  }
  if (shaping.some(({ statement }) => isBroken(lineage, statement))) schema = { columns: [], ...schema, open: BROKEN };
  return {
    kind: table.kind,
    schema: schema && copySchema(schema),
    dropped: table.dropped,
    dialect: tables.reader.dialect.name,
  };
}

/** What a script says of a table that it creates, alters or drops. */
export function definitionFacts(
  context: FlowContext,
  asset: AssetId,
  table: Table,
  shaping: Shaping,
  left: Export,
): AssetFacts | undefined {
  const { locator, tables } = context;
  const { path: file, position, dialect } = tables.reader;
  const creation = shaping.findLast(({ output }) => output.operation === 'create');
  const first = creation ?? shaping[0];
  if (!first || (!creation && (left.dropped ? !position : !left.schema))) return undefined;
  const written = new Map(
    shaping.flatMap(({ output }) => output.scope.columns.map((column) => [column.key, column] as const)),
  );
  const columns = left.schema?.columns
    .filter(({ name }) => name !== '')
    .map(({ name, key, type }): ColumnFacts => {
      const column = written.get(key);
      return { name, type, place: column && locator.place(column.nameSpan ?? column.span) };
    });
  return {
    ...namedFacts(context, asset, table),
    evidence: { ...context.evidence, place: locator.place(first.statement.span) },
    defines: creation !== undefined,
    order: rankOf({ file, position, action: creation ? 'create' : 'alter' }),
    platform: dialect.name === 'ansi' ? undefined : dialect.name,
    columns,
    open: left.schema?.open,
    status: left.dropped ? 'dropped' : undefined,
  };
}

/** The tables and routines that a script names and nothing creates. */
export function mentionFacts(context: FlowContext): AssetFacts[] {
  const { lineage, tables, evidence } = context;
  if (lineage.calls.length === 0 && lineage.tables.every(({ asset }) => tables.of(asset)?.file !== undefined))
    return [];
  const mentioned = lineage.tables.flatMap((table): AssetFacts[] => {
    const bound = tables.of(table.asset);
    if (table.asset === undefined || bound?.file !== undefined || isContainer(table) || !(table.read || table.written))
      return [];
    const schema = bound?.outside ? bound.schema : undefined;
    const open = schema ? schema.open : 'nothing defines its columns';
    return [{ ...namedFacts(context, table.asset, table), columns: schema && columnFactsOf(schema), open }];
  });
  const called = lineage.calls.flatMap(({ name }): AssetFacts[] => {
    const { asset, file } = tables.routine(name);
    return file ? [] : [{ id: asset, name: intern(displayName(name)), kind: 'procedure', evidence, defines: false }];
  });
  return [...mentioned, ...called];
}

export function routineFacts({ lineage, tables, locator, evidence }: FlowContext): AssetFacts[] {
  return lineage.routines.map(({ name, node }) => ({
    id: tables.routine(name).asset,
    name: intern(displayName(name)),
    kind: node.object,
    evidence: { ...evidence, place: locator.place(node.span) },
    defines: true,
    order: rankOf({ file: locator.file, position: tables.reader.position, action: 'create' }),
    open: node.language && intern(`its body is in ${node.language}`),
  }));
}

/** Comments and tags, which may be set far from a table's definition. */
export function noteFacts(context: FlowContext): { assets: AssetFacts[]; containers: ContainerFacts[] } {
  const { lineage, tables, locator } = context;
  const assets: AssetFacts[] = [];
  const containers: ContainerFacts[] = [];
  const temporary = new Set(lineage.tables.filter((table) => table.temporary).map((table) => table.displayName));
  for (const note of lineage.notes) {
    const evidence = { ...context.evidence, place: locator.place(note.span) };
    const relation = addressOf(note.name);
    const said = { description: internOptional(note.comment), tags: tagsOf(note) };
    if (note.level !== 'table') {
      const names =
        note.level === 'database'
          ? { database: relation.name }
          : { database: relation.schema ?? relation.database, schema: relation.name };
      if (said.tags) containers.push({ ...names, tags: said.tags, evidence });
    } else if (!temporary.has(displayName(note.name))) {
      const about = note.column ? { columnNotes: [{ name: intern(note.column.text), ...said }] } : said;
      const id = tables.bind(note.name).asset;
      assets.push({
        id,
        name: intern(displayName(note.name)),
        kind: 'table',
        evidence,
        defines: false,
        relation,
        ...about,
      });
    }
  }
  return { assets, containers };
}

function tagsOf({ tags }: Note): AssetTag[] | undefined {
  if (!tags?.length) return undefined;
  return tags.map(({ name, value }) => ({
    name: intern(name),
    ...(value === undefined ? { unset: true } : { value: intern(value) }),
  }));
}

function namedFacts({ evidence }: FlowContext, id: AssetId, table: Table): AssetFacts {
  const relation = table.kind === 'path' || table.dynamic ? undefined : addressOf(table.name);
  return { id, name: intern(replaceHoles(table.displayName)), kind: table.kind, evidence, defines: false, relation };
}
