import type { Graph } from '../graph';
import { columnKey, type AssetFacts, type AssetId, type AssetTag, type ColumnFacts } from '../model/asset';
import type { Evidence, Place } from '../model/evidence';
import type { ContainerFacts, Contribution } from '../model/flow';
import { append } from '../support/collections';
import { matchesAny, tagKey } from './sensitivity';

/** From the one that wins. */
const LEVELS = ['column', 'table', 'schema', 'database', 'account'] as const;
const SOURCES = ['headwater.yml', 'dbt', 'SQL', 'the warehouse', 'OpenLineage'] as const;

/** One place where a tag is set. */
export interface Setting extends AssetTag {
  readonly key: string;
  readonly level: (typeof LEVELS)[number];
  readonly source: (typeof SOURCES)[number];
  readonly place: Place | undefined;
  readonly sensitive: boolean;
  readonly asset?: AssetId;
  readonly column?: string;
  readonly container?: Pick<ContainerFacts, 'database' | 'schema'>;
}

const remembered = new WeakMap<readonly string[], WeakMap<Contribution, readonly Setting[]>>();

/** Where tags are set, and which of them apply to an asset or column by inheritance. Lineage plays no part. */
export class Settings {
  readonly all: Setting[] = [];
  private readonly byAsset = new Map<AssetId, Setting[]>();
  private readonly containers: Setting[] = [];
  private readonly inherited = new Map<AssetId, Setting[]>();

  constructor(
    private readonly graph: Graph,
    sensitive: readonly string[],
    private readonly defaultDatabase: string | undefined,
  ) {
    const known = remembered.get(sensitive) ?? new WeakMap<Contribution, readonly Setting[]>();
    remembered.set(sensitive, known);
    for (const contribution of graph.parts()) {
      let settings = known.get(contribution);
      if (!settings) known.set(contribution, (settings = settingsIn(contribution, sensitive)));
      for (const setting of settings) this.add(setting);
    }
  }

  /** The winner for each tag, those that switch one off included. Without a column, the asset's own. */
  on(asset: AssetId, column?: string): Setting[] {
    const own = this.byAsset.get(asset);
    if (!own && this.containers.length === 0) return [];
    const applies = (setting: Setting): boolean =>
      setting.column === undefined || (column !== undefined && columnKey(setting.column) === columnKey(column));
    return winners([...(own?.filter(applies) ?? []), ...this.around(asset)]);
  }

  /** A table with unknown columns may still have tagged ones. */
  taggedColumns(asset: AssetId): string[] {
    return this.byAsset.get(asset)?.flatMap(({ column }) => column ?? []) ?? [];
  }

  private add(setting: Setting): void {
    this.all.push(setting);
    if (setting.asset === undefined) return void this.containers.push(setting);
    append(this.byAsset, setting.asset, setting);
  }

  private around(asset: AssetId): Setting[] {
    if (this.containers.length === 0) return [];
    let found = this.inherited.get(asset);
    if (found) return found;
    const relations = this.graph.asset(asset)?.facts.flatMap(({ relation }) => relation ?? []) ?? [];
    const fits = (sought?: string, own?: string): boolean => !sought || sought.toLowerCase() === own?.toLowerCase();
    found = this.containers.filter(({ container = {} }) =>
      relations.some(({ database = this.defaultDatabase, schema }) => {
        const isUnqualified = database === undefined && container.schema !== undefined;
        return fits(container.schema, schema) && (isUnqualified || fits(container.database, database));
      }),
    );
    this.inherited.set(asset, found);
    return found;
  }
}

/** The lowest level wins, then the source, then the later statement. UNSET TAG lets the level above show through. */
function winners(settings: Setting[]): Setting[] {
  const order = ({ place }: Setting): string => `${place?.file} ${place?.line}`;
  settings.sort(
    (a, b) =>
      LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) ||
      SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source) ||
      (a.key === b.key ? order(b).localeCompare(order(a), 'en', { numeric: true }) : a.key < b.key ? -1 : 1),
  );
  const byKey = new Map<string, Setting>();
  for (const setting of settings) {
    const held = byKey.get(setting.key);
    if (!held || (held.unset && held.level !== setting.level)) byKey.set(setting.key, setting);
  }
  return [...byKey.values()].filter(({ unset }) => !unset);
}

function settingsIn({ assets, containers = [] }: Contribution, patterns: readonly string[]): Setting[] {
  const settings: Setting[] = [];
  type Where = Pick<Setting, 'level' | 'source' | 'place' | 'asset' | 'column' | 'container'>;
  const add = (tag: AssetTag, where: Where): void => {
    const level = LEVELS.find((each) => each === tag.inheritedFrom?.toLowerCase()) ?? where.level;
    const sensitive = matchesAny(patterns, tag);
    // A dbt node's other tags select what to run, and say nothing of its data.
    if (sensitive || where.source !== 'dbt' || level === 'column')
      settings.push({ ...tag, ...where, level, key: tagKey(tag.name), sensitive });
  };
  for (const { database, schema, tags, evidence } of containers) {
    const level = schema ? 'schema' : database ? 'database' : 'account';
    const source = sourceOf(evidence, 'table');
    for (const tag of tags) add(tag, { level, source, place: evidence.place, container: { database, schema } });
  }
  for (const facts of assets) {
    for (const said of [facts, ...(facts.columns ?? []), ...(facts.columnNotes ?? [])]) {
      if (!said.tags && !said.meta) continue;
      const source = sourceOf(facts.evidence, facts.kind);
      const column = said === facts ? undefined : said.name;
      const level = column === undefined ? 'table' : 'column';
      for (const tag of [...(said.tags ?? []), ...(source === 'dbt' ? metaTags(said, patterns) : [])])
        add(tag, { level, source, place: facts.evidence.place, asset: facts.id, column });
    }
  }
  return settings;
}

function sourceOf({ origin }: Evidence, kind: string): Setting['source'] {
  if (origin === 'code') return kind === 'table' ? 'SQL' : 'dbt';
  return origin === 'declared' ? 'headwater.yml' : origin === 'warehouse' ? 'the warehouse' : 'OpenLineage';
}

/** `meta` holds anything, so only what is sensitive counts as a tag: `contains_pii: true`, `class: [phi]`. */
function metaTags({ meta = {} }: AssetFacts | ColumnFacts, patterns: readonly string[]): AssetTag[] {
  return Object.entries(meta)
    .flatMap(([name, value]) => [value].flat().map((each: unknown) => ({ name, value: each })))
    .flatMap(({ name, value }) =>
      typeof value === 'string' || typeof value === 'boolean' ? { name, value: String(value) } : [],
    )
    .filter((tag) => matchesAny(patterns, tag));
}
