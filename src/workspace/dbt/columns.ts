import {
  knownColumns,
  nodeEntry,
  nodeIdentity,
  projectInfo,
  type NamePart,
  type NodeAddress,
  type RelationName,
} from '../../dbt';
import type { Dialect } from '../../dialect/dialect';
import { DIALECTS } from '../../dialect/dialects';
import { foldName } from '../../dialect/fold';
import type { Name, Schema, TableName } from '../../model/schema';
import { listedSchema } from '../names/convert';
import { matchNames, NO_MATCH } from '../names/match';
import { definitionsNamed, type Definition } from '../names/name-index';
import { productionAddress, resolveTable, type Reader } from '../names/resolve';
import { definedSchema, exportedSchema, outsideSchema, schemaOf } from '../names/schemas';
import { supposed } from '../names/supposition';
import { dataQuery, type State } from '../state';
import { nodeUnit } from '../units/keys';
import { nodeAsset } from './projects';

export function tableNameOf(dialect: Dialect, { database, schema, identifier }: RelationName): TableName {
  const fold = ({ text, quoted }: NamePart): Name => ({ text, key: foldName(dialect, text, quoted) });
  return { database: database && fold(database), schema: schema && fold(schema), name: fold(identifier) };
}

const projectDialect = dataQuery((state, root) => projectInfo(state.dbt, root).dialect);

/** What a template gets when it asks for a relation's columns. */
export function relationColumns(
  state: State,
  root: string,
  relation: RelationName,
  node: NodeAddress | undefined,
): Schema | undefined {
  const reader: Reader = { path: `${root}/`, dialect: DIALECTS[projectDialect(state, root)], realm: '', kind: 'dbt' };
  if (node) return schemaAsRead(state, node, reader);
  const resolution = resolveTable(state, reader, tableNameOf(reader.dialect, relation));
  return supposed(state, resolution.asset, schemaOf(state, resolution, reader)).schema;
}

export function schemaAsRead(state: State, node: NodeAddress, reader: Reader): Schema | undefined {
  return supposed(state, nodeAsset(state, node), { schema: nodeSchema(state, node, reader) }).schema;
}

/** A node's columns, with keys in the reader's dialect. */
export function nodeSchema(state: State, node: NodeAddress, reader: Reader): Schema | undefined {
  const entry = nodeEntry(state.dbt, node.root, node.id);
  if (!entry) return undefined;
  if (entry.kind === 'source') return sourceSchema(state, node, reader);
  if (entry.kind === 'seed' || entry.language === 'python') return declaredSchema(state, node, reader);
  return exportedSchema(state, nodeUnit(node), nodeAsset(state, node), reader).schema;
}

/** The model, seed or snapshot that builds a source's table, as when one project reads another's marts. */
export function builderOfSource(state: State, { root, id }: NodeAddress): Definition | undefined {
  const { relation } = nodeIdentity(state.dbt, root, id);
  const namesakes = relation ? definitionsNamed(state, relation.identifier.text) : [];
  const source = namesakes.find(({ node }) => node?.root === root && node.id === id);
  return namesakes.find(({ node, address }) => {
    if (!source || !node || node.source) return false;
    const isStandIn = node.standIn && node.customSchema === undefined;
    const names = [isStandIn ? undefined : address, productionAddress(state, address, node)];
    return names.some((name) => name && matchNames(source.address, name) > NO_MATCH);
  });
}

/** The workspace's code, then the schema file and the warehouse, then the catalog, and last the YAML's partial list. */
function sourceSchema(state: State, node: NodeAddress, reader: Reader): Schema | undefined {
  const { relation } = nodeIdentity(state.dbt, node.root, node.id);
  if (!relation) return declaredSchema(state, node, reader);
  const name = tableNameOf(reader.dialect, relation);
  const builder = builderOfSource(state, node)?.node;
  const defined = builder
    ? schemaAsRead(state, builder, reader)
    : definedSchema(state, nodeAsset(state, node), name, reader).schema;
  if (defined && !defined.open) return defined;
  const others = [outsideSchema(state, name, reader, node), declaredSchema(state, node, reader)];
  return others.find((schema) => schema && !schema.open) ?? defined ?? others.find(Boolean);
}

function declaredSchema(state: State, { root, id }: NodeAddress, reader: Reader): Schema | undefined {
  const known = knownColumns(state.dbt, root, id);
  return known && listedSchema(reader.dialect, known.columns, known.open);
}
