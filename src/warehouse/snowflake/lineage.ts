import { isRelationKind, type ObjectKind } from '../../model/snapshot';
import type { Anchor, Direction, Source } from '../connector';
import type { FoundObject } from '../findings';
import { redactLocation } from '../../text/redact';
import { asCount, asName, asRow, asText, type Row } from '../values';
import { kindOfDomain, objectInDomain, quoteName } from './names';
import type { SnowflakeContext } from './sources';
import { callTableFunction, type TableFunctionCall } from './table-functions';

/** The farthest that one call of GET_LINEAGE goes. */
const MAX_DISTANCE = 5;

/** Each column and direction is a call of its own, so their number is bounded. */
const MAX_COLUMN_CALLS = 4000;

const DOMAINS: Partial<Record<ObjectKind, string>> = {
  stage: 'STAGE',
  dataset: 'DATASET',
  'ml-model': 'MODULE',
  'semantic-view': 'SEMANTIC_VIEW',
};

const DEFINED_BY_QUERY: readonly ObjectKind[] = [
  'view',
  'materialized-view',
  'dynamic-table',
  'feature-view',
  'semantic-view',
];

interface End {
  readonly object: FoundObject;
  readonly column?: string;
}

/** Where one call starts, and how many hops are wanted from there. */
interface Start extends End {
  readonly direction: Direction;
  readonly hops: number;
}

/** Reads GET_LINEAGE, calling it again from the far end of a result to pass its five hops. */
export class NativeLineage {
  /** The starts whose direct neighbours are known, from a call of their own or from one that passed through them. */
  private readonly known = new Set<string>();
  private readonly withEdges = new Set<string>();
  private columnCalls = 0;

  constructor(private readonly context: SnowflakeContext) {}

  async read(anchors: readonly Anchor[]): Promise<void> {
    const { findings, sources } = this.context;
    const usable = anchors.filter(({ object }) => canAnchor(object));
    const starts = usable.flatMap(({ object, hops, requested }) =>
      (['upstream', 'downstream'] as const).map((direction) => ({
        object,
        direction,
        hops: hops[direction],
        requested,
      })),
    );
    const objects = usable.map(({ object }) => object);
    const hasTables = await findings.read(sources.lineage, objects, async () => {
      const failed = await this.follow(starts, sources.lineage);
      return objects.filter((object) => !failed.has(object));
    });
    if (!hasTables) return;
    const requested = usable.flatMap((anchor) => (anchor.requested && anchor.object.columns ? [anchor.object] : []));
    await findings.read(sources.columnLineage, requested, async () => {
      const columnStarts = starts
        .filter((start) => start.requested && this.withEdges.has(keyOf(start)))
        .flatMap((start) => (start.object.columns ?? []).map(({ name }) => ({ ...start, column: name })));
      const failed = await this.follow(columnStarts, sources.columnLineage);
      return requested.filter((object) => !failed.has(object));
    });
  }

  /** Gives the objects for which a call failed or was left out. */
  private async follow(first: readonly Start[], source: Source): Promise<Set<FoundObject>> {
    const failed = new Set<FoundObject>();
    for (let starts = first; starts.length > 0;) {
      const calls = this.withinBudget(starts, source, failed).map((start) => ({ ...callOf(start), start }));
      const farEnds: Start[] = [];
      for (const [{ start }, rows] of await callTableFunction(this.context.session, calls)) {
        if (Array.isArray(rows)) farEnds.push(...this.record(start, rows, source));
        else {
          failed.add(start.object);
          this.context.findings.failure(source, rows, start.object);
        }
      }
      // The walk goes on from far tables by itself, but it knows nothing of columns.
      starts = farEnds.filter(({ column, object }) => column !== undefined && isRelationKind(object.kind));
    }
    return failed;
  }

  private withinBudget(starts: readonly Start[], source: Source, leftOut: Set<FoundObject>): Start[] {
    return starts.filter((start) => {
      if (this.known.has(keyOf(start))) return false;
      this.known.add(keyOf(start));
      if (start.column === undefined || this.columnCalls++ < MAX_COLUMN_CALLS) return true;
      leftOut.add(start.object);
      this.context.findings.notice(
        'truncated',
        source.name,
        `Column lineage stopped after ${MAX_COLUMN_CALLS} calls of GET_LINEAGE.`,
        {
          remedy: 'Fetch for one file at a time to read the rest.',
        },
      );
      return false;
    });
  }

  /** Records a call's edges, and gives the starts at which it stopped short. */
  private record(start: Start, rows: readonly Row[], source: Source): Start[] {
    const { direction } = start;
    const [nearSide, farSide] = direction === 'upstream' ? ['target', 'source'] : ['source', 'target'];
    const farEnds: Start[] = [];
    const maskedCounts = new Map<FoundObject, number>();
    for (const row of rows) {
      const near = this.endOf(row, nearSide);
      if (!near) continue;
      this.withEdges.add(keyOf({ ...near, direction }));
      let far = this.endOf(row, farSide);
      const distance = asCount(row.distance) ?? 1;
      if (far && distance >= distanceOf(start)) farEnds.push({ ...far, direction, hops: start.hops - distance });
      else if (far && far.object.kind !== 'external') this.known.add(keyOf({ ...far, direction }));
      if (!far && start.column !== undefined) continue;
      if (!far) {
        maskedCounts.set(near.object, (maskedCounts.get(near.object) ?? 0) + 1);
        far = { object: this.context.findings.masked(near.object, direction, maskedCounts.get(near.object) ?? 1) };
      }
      this.addEdge(direction === 'upstream' ? [far, near] : [near, far], row, source);
    }
    return farEnds.filter(({ hops }) => hops > 0);
  }

  private addEdge([from, to]: readonly [End, End], row: Row, source: Source): void {
    const kind =
      to.object.presence !== 'masked' && DEFINED_BY_QUERY.includes(declaredKind(row, 'target') ?? to.object.kind)
        ? 'dependency'
        : 'write';
    this.context.findings.edge(
      { source: from.object.id, sourceColumn: from.column, target: to.object.id, targetColumn: to.column, kind },
      { source: source.name, ...processOf(row.process) },
    );
  }

  /** Nothing for a masked end, whose name fields mean nothing. */
  private endOf(row: Row, side: string): End | undefined {
    const { findings } = this.context;
    const field = (name: string): string | undefined => asText(row[`${side}_${name}`]);
    const [domain = 'TABLE', ownName] = [field('object_domain'), field('object_name')];
    if (field('status') === 'MASKED' || !ownName) return undefined;
    const details = asRow(row[`${side}_details`]);
    const name = asName(field('object_database'), field('object_schema'), ownName);
    let object: FoundObject;
    if (name) object = objectInDomain(findings, domain, name, field('object_version'));
    else {
      const namespace = asText(details.namespace);
      object = findings.object('external', [ownName], namespace && redactLocation(namespace));
      object.namespace = namespace && redactLocation(namespace);
      object.nativeKind ??= asText(details.dataset_type) ?? (namespace ? undefined : domain);
    }
    const declared = declaredKind(row, side);
    if (declared && isRelationKind(object.kind) && (!object.presence || declared === 'feature-view'))
      object.kind = declared;
    if (field('status') === 'DELETED') object.presence ??= 'dropped';
    return { object, column: field('column_name') };
  }
}

function canAnchor({ kind, namespace, presence }: FoundObject): boolean {
  if (kind === 'external') return namespace !== undefined;
  return kind in DOMAINS || (presence === 'present' && isRelationKind(kind));
}

function keyOf({ object, column = '', direction }: Omit<Start, 'hops'>): string {
  return `${direction}\0${object.id}\0${column}`;
}

function distanceOf({ hops }: Start): number {
  return Math.min(hops, MAX_DISTANCE);
}

/** The arguments are positional, since their names have changed. */
function callOf(start: Start): TableFunctionCall {
  const { object, column, direction } = start;
  const call = (domain: string, more = ''): string =>
    `snowflake.core.get_lineage(?, '${domain}', '${direction.toUpperCase()}', ${distanceOf(start)}${more})`;
  if (object.kind === 'external') {
    const binds = [object.name.join('.'), object.namespace ?? null, ...(object.nativeKind ? [object.nativeKind] : [])];
    return { sql: call('EXTERNAL', `, null${', ?'.repeat(binds.length - 1)}`), binds };
  }
  if (column !== undefined) return { sql: call('COLUMN'), binds: [quoteName([...object.name, column])] };
  const version = object.version ? [object.version] : [];
  return {
    sql: call(DOMAINS[object.kind] ?? 'TABLE', ', ?'.repeat(version.length)),
    binds: [quoteName(object.name), ...version],
  };
}

/** The domain TABLE also stands for views, which only the details tell apart. */
function declaredKind(row: Row, side: string): ObjectKind | undefined {
  const kind = kindOfDomain(asText(asRow(row[`${side}_details`]).dataset_type) ?? '');
  return kind && isRelationKind(kind) && asText(row[`${side}_object_database`]) ? kind : undefined;
}

/** The keys of PROCESS are not documented, so a query id is known by its form and a name by its key. */
function processOf(process: unknown): { queryId?: string; process?: string } {
  const text = JSON.stringify(asRow(process));
  return {
    queryId: /"([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"/i.exec(text)?.[1],
    process: /"\w*(?:name|procedure)":"([^"\\]+)"/i.exec(text)?.[1],
  };
}
