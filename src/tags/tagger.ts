import type { ColumnLink, Graph } from '../graph';
import { linksOf } from '../graph/links';
import { columnKey, type AssetId } from '../model/asset';
import type { Flow } from '../model/flow';
import type { Handling } from '../protocol/tags';
import type { Workspace } from '../workspace';
import { cellKey, concealment, handlingOf } from './handling';
import { DEFAULT_SENSITIVE, isOff } from './sensitivity';
import { Settings, type Setting } from './settings';

/** A tag on a column: set there or above it, or else brought by the values of `root`. */
export interface Carried {
  readonly setting: Setting;
  readonly asset: AssetId;
  readonly column: string | null;
  readonly root: { readonly asset: AssetId; readonly column: string };
  /** The same for all that one tag of one column reaches. */
  readonly identity: string;
  /** Of the whole way. */
  readonly handling: Handling;
  readonly hop?: { readonly from: Carried; readonly handling: Handling; readonly flow: Flow };
}

type SettingsOn = (asset: AssetId, column: string) => readonly Setting[];

interface Cell {
  readonly asset: AssetId;
  readonly column: string;
  readonly own: readonly Setting[];
  readonly carried: Map<string, Carried>;
}

const taggers = new WeakMap<Graph, { version: number; sensitive: readonly string[]; tagger: Tagger }>();

/** The tagger of a graph as it now is. It does no work until it is asked about a column. */
export function taggerOf(workspace: Workspace, graph: Graph, sensitive = sensitivePatterns(workspace)): Tagger {
  const known = taggers.get(graph);
  if (known?.version === graph.version && known.sensitive === sensitive) return known.tagger;
  const database = workspace.settings.defaultDatabase ?? workspace.config().defaultDatabase;
  const tagger = new Tagger(workspace, graph, new Settings(graph, sensitive, database));
  taggers.set(graph, { version: graph.version, sensitive, tagger });
  return tagger;
}

export function sensitivePatterns(workspace: Workspace): readonly string[] {
  return workspace.config().tags?.sensitive ?? DEFAULT_SENSITIVE;
}

/** A tag that a column only inherits follows its values when it is sensitive. Its own always do. */
export function travels(setting: Setting): boolean {
  return !isOff(setting) && (setting.sensitive || setting.level === 'column');
}

/** Works out the tags that values bring to a column, by looking upstream of it, and remembers all that it passes. */
export class Tagger {
  /** No tag travels, so there is nothing to look for. */
  readonly isIdle: boolean;
  private readonly cells = new Map<string, Cell>();

  constructor(
    readonly workspace: Workspace,
    readonly graph: Graph,
    readonly settings: Settings,
    private readonly settingsOn: SettingsOn = (asset, column) => settings.on(asset, column),
  ) {
    this.isIdle = !settings.all.some(travels);
  }

  /** The travelling tags of a column, each by the way that leaves the value most readable. */
  carriedBy(asset: AssetId, column: string): Carried[] {
    if (this.isIdle) return [];
    return [...(this.cells.get(cellKey(asset, column)) ?? this.solve(asset, column)).carried.values()];
  }

  /** All that reaches an asset from upstream, its unnamed columns and those behind a `*` included. */
  arrivalsAt(asset: AssetId): Carried[] {
    if (this.isIdle) return [];
    const named = this.columnsOf(asset).flatMap((column) => this.carriedBy(asset, column));
    return [...named.filter(({ hop }) => hop), ...this.waysInto(asset, null)];
  }

  /** The same for one column, once for each hop that leads into it. */
  waysInto(asset: AssetId, column: string | null): Carried[] {
    const own = column === null ? [] : this.settingsOn(asset, column);
    const links = column === null ? this.unnamedLinks(asset) : this.graph.columnUpstream(asset, column);
    return links.flatMap((link) =>
      this.carriedBy(link.asset, link.column ?? '')
        .filter(({ setting }) => !overrides(own, setting))
        .map((from) => this.carry(from, link, asset, column)),
    );
  }

  /** Its known columns, and those that come through `*` from tables whose lists are not known. */
  columnsOf(asset: AssetId): string[] {
    const names = new Map<string, string>();
    const assets = new Set([asset]);
    for (const each of assets) {
      const listed = this.graph.asset(each)?.columns.flatMap(({ name }) => name ?? []) ?? [];
      for (const name of [...this.settings.taggedColumns(each), ...listed]) names.set(columnKey(name), name);
      for (const link of this.graph.columnUpstream(each, '*')) assets.add(link.asset);
    }
    return [...names.values()];
  }

  private unnamedLinks(asset: AssetId): ColumnLink[] {
    return this.graph
      .writers(asset)
      .flatMap((flow) =>
        flow.columns.flatMap(({ name, sources }) =>
          name === null ? sources.flatMap((hop) => linksOf(hop, flow)) : [],
        ),
      );
  }

  /** Gathers the columns upstream that are not solved yet, then passes tags down among them until nothing changes. */
  private solve(asset: AssetId, column: string): Cell {
    const start = this.newCell(asset, column);
    const fresh = [start];
    const readers = new Map<Cell, { cell: Cell; link: ColumnLink }[]>();
    for (const cell of fresh) {
      for (const link of this.graph.columnUpstream(cell.asset, cell.column)) {
        let source = this.cells.get(cellKey(link.asset, link.column ?? ''));
        if (!source) fresh.push((source = this.newCell(link.asset, link.column ?? '')));
        const known = readers.get(source);
        if (known) known.push({ cell, link });
        else readers.set(source, [{ cell, link }]);
      }
    }
    const changed = new Set([...readers.keys()].filter(({ carried }) => carried.size > 0));
    for (const source of changed) {
      changed.delete(source);
      for (const { cell, link } of readers.get(source) ?? []) if (this.pass(source, link, cell)) changed.add(cell);
    }
    return start;
  }

  private pass(source: Cell, link: ColumnLink, { asset, column, own, carried }: Cell): boolean {
    let changed = false;
    for (const from of source.carried.values()) {
      if (overrides(own, from.setting)) continue;
      const next = this.carry(from, link, asset, column);
      const held = carried.get(next.identity);
      if (held && concealment(held.handling) <= concealment(next.handling)) continue;
      carried.set(next.identity, next);
      changed = true;
    }
    return changed;
  }

  private carry(from: Carried, link: ColumnLink, asset: AssetId, column: string | null): Carried {
    const own = handlingOf(this.workspace, link, column);
    const handling = concealment(own) > concealment(from.handling) ? own : from.handling;
    return { ...from, asset, column, handling, hop: { from, handling: own, flow: link.flow } };
  }

  private newCell(asset: AssetId, column: string): Cell {
    const key = cellKey(asset, column);
    const cell: Cell = { asset, column, own: this.settingsOn(asset, column), carried: new Map() };
    for (const setting of cell.own.filter(travels)) {
      const identity = `${setting.key}\0${key}`;
      cell.carried.set(identity, { setting, asset, column, root: { asset, column }, identity, handling: 'copied' });
    }
    this.cells.set(key, cell);
    return cell;
  }
}

/** A column's own setting has the last word. One that it inherits only stands in for an arrival that says the same. */
function overrides(own: readonly Setting[], arriving: Setting): boolean {
  return own.some(
    (setting) =>
      setting.key === arriving.key &&
      (setting.level === 'column' || (travels(setting) && setting.value === arriving.value)),
  );
}
