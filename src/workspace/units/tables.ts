import { traceScript } from '../../lineage/trace';
import type { KnownTable, ScriptLineage, Table } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import { tableKey, type TableName } from '../../model/schema';
import { HOLE_OPEN, replaceHoles } from '../../text/fragment';
import { intern } from '../../support/intern';
import { tableNameAt, withoutPlaceholders } from '../names/convert';
import { createdNames, isRoutineName } from '../names/name-index';
import { resolveTable, type Reader, type Resolution } from '../names/resolve';
import { schemaOf, type KnownSchema } from '../names/schemas';
import { supposed } from '../names/supposition';
import type { State } from '../state';
import type { ParsedScript } from './scripts';

export type BoundTable = Omit<Resolution, 'name'> & KnownSchema;

/** The tables that one unit has named, each resolved once. */
export class Tables {
  private readonly byName = new Map<string, BoundTable>();
  private readonly byAsset = new Map<AssetId, BoundTable>();
  /** A migration drops one of them. */
  anyDropped = false;
  private anyRoutine: boolean | undefined = undefined;

  /** `override` answers first. Without `withSchemas`, no other unit is read. */
  constructor(
    private readonly state: State,
    readonly reader: Reader,
    private readonly withSchemas: boolean,
    private readonly override?: (name: TableName) => BoundTable | undefined,
  ) {}

  /** Traces a script, and gives each of its lasting tables an asset. */
  trace({ script, fragment, options }: ParsedScript): ScriptLineage {
    const { dialect, defaultDatabase, defaultSchema } = options;
    const lookup = (name: TableName): KnownTable => this.bind(name);
    const listTables = (): TableName[] =>
      createdNames(this.state, 'table').map((address) => tableNameAt(this.reader.dialect, address, false));
    const lineage = traceScript(script, fragment.sql, { dialect, defaultDatabase, defaultSchema, lookup, listTables });
    for (const table of lineage.tables) (table as { asset?: string }).asset = this.assetOf(table);
    return lineage;
  }

  of(asset: AssetId | undefined): BoundTable | undefined {
    return asset === undefined ? undefined : this.byAsset.get(asset);
  }

  files(): string[] {
    const files = new Set<string>();
    for (const { file } of this.byAsset.values()) if (file && file !== this.reader.path) files.add(file);
    return [...files];
  }

  /** Whether the workspace defines a routine of this name, or any at all. */
  hasRoutine(name = ''): boolean {
    return name === '' ? (this.anyRoutine ??= isRoutineName(this.state, '')) : isRoutineName(this.state, name);
  }

  routine(name: TableName): Resolution {
    return resolveTable(this.state, this.reader, withoutPlaceholders(name), 'routine');
  }

  bind(name: TableName): BoundTable {
    const key = tableKey(name);
    const bound = this.override?.(name) ?? this.byName.get(key) ?? this.resolve(name);
    this.byName.set(key, bound);
    this.byAsset.set(bound.asset, bound);
    this.anyDropped ||= bound.droppedBy !== undefined;
    return bound;
  }

  private resolve(written: TableName): BoundTable {
    if (written.name.text.includes(HOLE_OPEN)) {
      return { asset: intern(`unknown:${this.reader.path}:${replaceHoles(written.name.text)}`) };
    }
    const name = withoutPlaceholders(written);
    const resolution = resolveTable(this.state, this.reader, name);
    const guessed = resolution.guessed === true || name.schema !== written.schema;
    const known = this.withSchemas
      ? supposed(this.state, resolution.asset, schemaOf(this.state, resolution, this.reader))
      : {};
    return { ...resolution, guessed, ...known };
  }

  private assetOf(table: Table): AssetId | undefined {
    if (table.temporary) return undefined;
    if (table.kind === 'path') return intern(`path:${replaceHoles(table.displayName)}`);
    if (table.kind === 'schema' || table.kind === 'database')
      return intern(`${table.kind}:${table.displayName.toLowerCase()}`);
    if (table.kind === 'stage')
      return resolveTable(this.state, this.reader, withoutPlaceholders(table.name), 'stage').asset;
    return table.asset ?? this.bind(table.name).asset;
  }
}
