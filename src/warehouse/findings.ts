import { createHash } from 'node:crypto';
import {
  isRelationKind,
  type NoticeKind,
  type ObjectFacts,
  type ObjectKind,
  type SnapshotColumn,
  type SnapshotEdge,
  type SnapshotEvidence,
  type SnapshotNotice,
  type SnapshotQuery,
  type SnapshotTag,
  type SqlText,
} from '../model/snapshot';
import { append, distinct } from '../support/collections';
import type { Direction, Source } from './connector';
import { isRecoverable, type WarehouseError } from './errors';
import { redactSql } from '../text/redact';
import { defined, earliest } from './values';

/** What one fetch has learnt of an object so far. A field that is absent was not read, so the snapshot keeps its own. */
export interface FoundObject {
  readonly id: string;
  kind: ObjectKind;
  name: readonly string[];
  /** `unlisted`: its schema is visible and does not hold it, which proves a drop only if it was listed before. */
  presence?: 'present' | 'dropped' | 'unlisted' | 'masked';
  droppedAt?: string;
  nativeKind?: string;
  namespace?: string;
  version?: string;
  columns?: readonly SnapshotColumn[];
  definition?: SqlText;
  facts: ObjectFacts;
  tags?: readonly SnapshotTag[];
  columnTags?: Map<string, SnapshotTag[]>;
  columnPolicies?: Map<string, string[]>;
  formerNames?: readonly (readonly string[])[];
  explored?: boolean;
}

/** The source of edges that a view's own catalog entry lists. Describing the view again replaces them. */
export const VIEW_ENTRY = 'view_dependencies';

type EdgeEnds = Pick<SnapshotEdge, 'source' | 'sourceColumn' | 'target' | 'targetColumn' | 'kind'>;

export interface FoundEdge extends EdgeEnds {
  evidence: SnapshotEvidence[];
  firstSeen: string;
}

/** Everything that one fetch reads, gathered in memory so that nothing is written until it has ended. */
export class Findings {
  readonly objects = new Map<string, FoundObject>();
  readonly edges = new Map<string, FoundEdge>();
  readonly queries = new Map<string, SnapshotQuery>();
  /** For each source, the objects that it was read for in full. Only there does a missing edge mean that it is gone. */
  readonly covered = new Map<string, Set<string>>();
  private readonly noticesByKey = new Map<string, SnapshotNotice>();
  private readonly givenUp = new Set<string>();
  private readonly links: Record<Direction, Map<string, string[]>> = { upstream: new Map(), downstream: new Map() };

  constructor(
    readonly startedAt: string,
    private readonly options: { readonly compute: boolean; readonly progress: (message: string) => void },
  ) {}

  get notices(): SnapshotNotice[] {
    return [...this.noticesByKey.values()];
  }

  /** The one record of the object with this name. `qualifier` tells apart versions, overloads and namespaces. */
  object(kind: ObjectKind, name: readonly string[], qualifier?: string): FoundObject {
    const path = name.map((part) => part.replace(/[%.@]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)).join('.');
    const id = `${isRelationKind(kind) ? 'relation' : kind}:${path}${qualifier ? `@${qualifier}` : ''}`;
    return this.objectWithId(id, kind, name);
  }

  objectWithId(id: string, kind: ObjectKind, name: readonly string[]): FoundObject {
    const object = this.objects.get(id) ?? { id, kind, name, facts: {} };
    this.objects.set(id, object);
    return object;
  }

  /** An object that the role may not see. Two of them cannot be told apart, so each belongs to one visible neighbour. */
  masked(neighbour: FoundObject, side: Direction, ordinal: number): FoundObject {
    const object = this.objectWithId(`masked:${side}:${ordinal}:${neighbour.id}`, 'table', ['Masked object']);
    object.presence = 'masked';
    return object;
  }

  edge(ends: EdgeEnds, evidence: SnapshotEvidence, firstSeen = evidence.at ?? this.startedAt): void {
    if (ends.source === ends.target && ends.sourceColumn === ends.targetColumn) return;
    const key = edgeKey(ends);
    let edge = this.edges.get(key);
    if (!edge) {
      this.edges.set(key, (edge = { ...defined(ends), evidence: [], firstSeen }));
      this.link(ends.source, ends.target);
    }
    edge.firstSeen = earliest(edge.firstSeen, firstSeen);
    const older = edge.evidence.find(({ source }) => source === evidence.source);
    edge.evidence = [...edge.evidence.filter((item) => item !== older), combine(older, defined(evidence))];
  }

  /** Lets the walk pass between two objects whose edges only the engine can draw. */
  link(source: string, target: string): void {
    append(this.links.downstream, source, target);
    append(this.links.upstream, target, source);
  }

  neighbours(id: string, direction: Direction): FoundObject[] {
    return distinct(this.links[direction].get(id) ?? []).flatMap((other) => this.objects.get(other) ?? []);
  }

  /** Returns the query's id. */
  query(identity: string, query: Omit<SnapshotQuery, 'id'>): string {
    const id = queryIdOf(identity);
    const objects = distinct([...(this.queries.get(id)?.objects ?? []), ...query.objects]);
    this.queries.set(id, defined({ id, ...query, sql: redactSql(query.sql), objects }));
    return id;
  }

  notice(kind: NoticeKind, source: string, message: string, more: { remedy?: string; object?: string } = {}): void {
    const notice = defined({ kind, source, message, ...more, at: this.startedAt });
    this.noticesByKey.set(noticeKey(notice), notice);
  }

  canRead(source: Source): boolean {
    return !this.givenUp.has(source.name) && (this.options.compute || !source.compute);
  }

  /**
   * Reads one source for some objects, and tells whether it could. A failure of that source alone becomes a notice,
   * and it is not asked again. `work` gives false, or some of the objects, when it did not read them all in full.
   */
  async read(source: Source, objects: readonly FoundObject[], work: () => Promise<Coverage>): Promise<boolean> {
    if (objects.length === 0) return true;
    if (source.compute && !this.options.compute) {
      this.notice('skipped', source.name, `${source.name} (${source.gives}) was not read, as it needs paid compute.`, {
        remedy: 'Fetch again with compute allowed.',
      });
    }
    if (!this.canRead(source)) return false;
    this.options.progress(`Reading ${source.name} for ${objects.length} object${objects.length === 1 ? '' : 's'}`);
    try {
      const coverage = await work();
      this.cover(source, coverage === true ? objects : coverage || []);
      if (source.lag) this.notice('lag', source.name, `${source.name} trails the present by ${source.lag}.`);
      return true;
    } catch (error) {
      if (!isRecoverable(error)) throw error;
      this.givenUp.add(source.name);
      this.failure(source, error);
      return false;
    }
  }

  cover(source: Source, objects: readonly FoundObject[]): void {
    const covered = this.covered.get(source.name) ?? new Set();
    for (const { id } of objects) covered.add(id);
    this.covered.set(source.name, covered);
  }

  /** Records that a source could not be read, as a whole or for one object. */
  failure(source: Source, error: WarehouseError, object?: FoundObject): void {
    const kind = noticeKindOf(error);
    const subject = object ? `for ${object.name.join('.')}` : `(${source.gives})`;
    this.notice(kind, source.name, `${source.name} ${subject} could not be read: ${error.message}`, {
      remedy: { denied: source.grant, unavailable: undefined, failed: 'Fetch again; what was known before is kept.' }[
        kind
      ],
      object: object?.id,
    });
  }
}

type Coverage = boolean | readonly FoundObject[];

/** The same in every fetch. */
export function queryIdOf(identity: string): string {
  return `statement:${createHash('sha256').update(identity).digest('hex').slice(0, 16)}`;
}

export function noticeKindOf({ kind }: WarehouseError): 'denied' | 'unavailable' | 'failed' {
  if (kind === 'denied' || kind === 'missing') return 'denied';
  return kind === 'unavailable' ? kind : 'failed';
}

export function edgeKey({ source, sourceColumn = '', target, targetColumn = '', kind }: EdgeEnds): string {
  return `${source}\0${sourceColumn}\0${target}\0${targetColumn}\0${kind}`;
}

export function noticeKey({ kind, source, object = '' }: SnapshotNotice): string {
  return `${kind}\0${source}\0${object}`;
}

export function addFacts(object: FoundObject, facts: ObjectFacts): void {
  object.facts = { ...object.facts, ...defined(facts) };
}

/** Two statements made one edge: the details are those of the later direct one, and their runs add up. */
function combine(older: SnapshotEvidence | undefined, newer: SnapshotEvidence): SnapshotEvidence {
  if (!older) return newer;
  if (older.indirect !== newer.indirect) return older.indirect ? newer : older;
  const kept = (newer.at ?? '') >= (older.at ?? '') ? newer : older;
  const isRepeat = older.query === newer.query && older.process === newer.process;
  return isRepeat || older.runs === undefined ? kept : { ...kept, runs: older.runs + (newer.runs ?? 0) };
}
