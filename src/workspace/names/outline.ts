import { nodeIdentity, projectInfo, type NodeEntry } from '../../dbt';
import type { Dialect } from '../../dialect/dialect';
import { outlineScript } from '../../lineage/outline';
import { traceScript } from '../../lineage/trace';
import type { WriteOperation } from '../../lineage/types';
import type { TableName } from '../../model/schema';
import { isIndexed } from '../config/queries';
import { dbtRootOf, nodeAsset, nodesOf } from '../dbt/projects';
import { realmOf } from '../dialects';
import { deepEqual } from '../memo/equal';
import { dataQuery, type Query, type State } from '../state';
import { scriptsOf } from '../units/scripts';
import { addressOf, withoutPlaceholders } from './convert';
import { relationId, type Space } from './match';
import { isUndoFile, migrationPosition } from './migrations';
import type { Definition } from './name-index';

const NOT_TABLES = new Set(['path', 'schema', 'database']);
const ROUTINE = /\b(?:proc|procedure|function|task)\b/i;

/** What a file defines. It needs no other file's columns, so every file's can be known before any is analysed. */
export const outlineQuery: Query<readonly Definition[]> = {
  compute(state, path) {
    const root = dbtRootOf(state, path);
    if (root !== undefined)
      return nodesOf(state, root, path).flatMap((entry) => nodeDefinition(state, root, entry) ?? []);
    return isIndexed(state, path) && !isUndoFile(path) ? scriptDefinitions(state, path) : [];
  },
  same: deepEqual,
  watched: true,
};

function scriptDefinitions(state: State, file: string): Definition[] {
  const found = new Map<string, Definition>();
  const add = (dialect: Dialect, written: TableName, space: Space, action: Definition['action']): void => {
    const name = withoutPlaceholders(written);
    const id = relationId(dialect, name, space);
    const position = migrationPosition(state, file);
    found.set(`${action} ${id}`, {
      file,
      space,
      action,
      address: addressOf(name),
      id,
      realm: realmOf(state, file),
      position,
    });
  };
  for (const parsed of scriptsOf(state, file)) {
    const { dialect } = parsed.options;
    for (const { name, operation, kind, temporary } of outlineScript(parsed.script, parsed.options)) {
      if (!temporary && !NOT_TABLES.has(kind))
        add(dialect, name, kind === 'stage' ? 'stage' : 'table', actionOf(operation));
    }
    if (!ROUTINE.test(parsed.fragment.sql)) continue;
    for (const { name } of traceScript(parsed.script, parsed.fragment.sql, parsed.options).routines)
      add(dialect, name, 'routine', 'create');
  }
  return [...found.values()];
}

function actionOf(operation: WriteOperation): Definition['action'] {
  return operation === 'create' || operation === 'alter' || operation === 'drop' ? operation : 'write';
}

const targetOf = dataQuery((state, root) => projectInfo(state.dbt, root).target);

function nodeDefinition(state: State, root: string, { id, kind, file }: NodeEntry): Definition | undefined {
  if (kind !== 'model' && kind !== 'source' && kind !== 'seed' && kind !== 'snapshot') return undefined;
  const { enabled, relation } = nodeIdentity(state.dbt, root, id);
  if (!enabled || !relation) return undefined;
  const target = targetOf(state, root);
  const standIn = target.origin !== 'profile';
  const source = kind === 'source';
  const database = relation.database?.text;
  const schema = relation.schema?.text;
  const inTarget = !source && (schema === target.schema || schema?.startsWith(`${target.schema}_`));
  const customSchema = (inTarget ? schema?.slice(target.schema.length + 1) : schema) || undefined;
  return {
    file,
    space: 'table',
    action: 'create',
    address: {
      database: standIn && database === target.database ? undefined : database,
      schema,
      name: relation.identifier.text,
    },
    id: nodeAsset(state, { root, id }),
    realm: '',
    node: { root, id, source, standIn, customSchema },
  };
}
