import { isRecord } from '../support/unknown';
import {
  EDGE_KINDS,
  NOTICE_KINDS,
  OBJECT_KINDS,
  OBJECT_STATUSES,
  PLATFORMS,
  SNAPSHOT_VERSION,
  type ObjectFacts,
  type Snapshot,
  type SnapshotColumn,
  type SnapshotConnection,
  type SnapshotEdge,
  type SnapshotEvidence,
  type SnapshotNotice,
  type SnapshotObject,
  type SnapshotQuery,
  type SnapshotTag,
  type SqlText,
  type Usage,
} from './snapshot';

export type SnapshotReading =
  | { readonly kind: 'snapshot'; readonly snapshot: Snapshot }
  | { readonly kind: 'corrupt' | 'newer'; readonly message: string };

/** Reads the text of a snapshot file. Returns for any text; a snapshot that it returns has every field right. */
export function readSnapshot(text: string): SnapshotReading {
  let value: unknown;
  try {
    value = JSON.parse(text.startsWith('\ufeff') ? text.slice(1) : text);
  } catch {
    return corrupt(text.trim() === '' ? 'it is empty' : 'it is not complete JSON');
  }
  if (isRecord(value) && typeof value.version === 'number' && value.version > SNAPSHOT_VERSION) {
    const message = `The warehouse snapshot has format ${value.version}, and this Headwater reads format ${SNAPSHOT_VERSION}. Update Headwater, or run \`headwater sync\` to write it again.`;
    return { kind: 'newer', message };
  }
  const shapeFault = snapshot(value);
  if (shapeFault) return corrupt(`snapshot${shapeFault}`);
  const fault = referenceFault(value as Snapshot);
  return fault ? corrupt(fault) : { kind: 'snapshot', snapshot: value as Snapshot };
}

function corrupt(cause: string): SnapshotReading {
  const message = `The warehouse snapshot cannot be read: ${cause}. Run \`headwater sync\` to write it again.`;
  return { kind: 'corrupt', message };
}

function referenceFault({ objects, edges, queries }: Snapshot): string | undefined {
  const ids = new Set(objects.map((object) => object.id));
  if (ids.size < objects.length) return 'two objects have one id';
  if (new Set(queries.map((query) => query.id)).size < queries.length) return 'two queries have one id';
  const loose = edges.findIndex((edge) => !ids.has(edge.source) || !ids.has(edge.target));
  return loose < 0 ? undefined : `snapshot.edges[${loose}] names an object that is not listed`;
}

/** Gives the path to the first fault and what is wrong there, or nothing. It copies nothing, as snapshots are large. */
type Check = (value: unknown) => string | undefined;

function is(expected: string, test: (value: unknown) => boolean): Check {
  return (value) => (test(value) ? undefined : ` should be ${expected}`);
}

function oneOf(options: readonly unknown[]): Check {
  return is(`one of ${options.join(', ')}`, (value) => options.includes(value));
}

function optional(check: Check): Check {
  return (value) => (value === undefined ? undefined : check(value));
}

function list(check: Check): Check {
  return (value) => {
    if (!Array.isArray(value)) return ' should be a list';
    for (let index = 0; index < value.length; index++) {
      const fault = check(value[index]);
      if (fault) return `[${index}]${fault}`;
    }
    return undefined;
  };
}

function record<T>(fields: Record<keyof T, Check>): Check {
  const entries = Object.entries<Check>(fields);
  return (value) => {
    if (!isRecord(value)) return ' should be an object';
    for (const [key, check] of entries) {
      const fault = check(value[key]);
      if (fault) return `.${key}${fault}`;
    }
    return undefined;
  };
}

const UTC_TIME = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?Z$/;

const text = is('text', (value) => typeof value === 'string');
const time = is(
  'a UTC time such as 2030-01-31T12:00:00Z',
  (value) => typeof value === 'string' && UTC_TIME.test(value),
);
const count = is('a number, zero or more', (value) => typeof value === 'number' && value >= 0 && value < Infinity);
const link = is('a web link', (value) => typeof value === 'string' && /^https?:\/\//.test(value));
const texts = list(text);
const name: Check = (value) => texts(value) ?? ((value as string[]).length > 0 ? undefined : ' should not be empty');
const maybeText = optional(text);
const maybeTime = optional(time);
const maybeCount = optional(count);
const maybeFlag = optional(is('true or false', (value) => typeof value === 'boolean'));
const tags = optional(list(record<SnapshotTag>({ name: text, value: maybeText, inheritedFrom: maybeText })));
const sqlFields = { sql: text, database: maybeText, schema: maybeText, truncated: maybeFlag };

const column = record<SnapshotColumn>({
  name: text,
  type: maybeText,
  comment: maybeText,
  tags,
  policies: optional(texts),
});

const facts = record<ObjectFacts>({
  owner: maybeText,
  comment: maybeText,
  rowCount: maybeCount,
  createdAt: maybeTime,
  lastWrittenAt: maybeTime,
  url: optional(link),
  policies: optional(texts),
  usage: optional(record<Usage>({ queries: count, users: maybeCount, lastReadAt: maybeTime })),
});

const object = record<SnapshotObject>({
  id: text,
  kind: oneOf(OBJECT_KINDS),
  name,
  status: oneOf(OBJECT_STATUSES),
  nativeKind: maybeText,
  namespace: maybeText,
  version: maybeText,
  columns: optional(list(column)),
  definition: optional(record<SqlText>(sqlFields)),
  facts: optional(facts),
  tags,
  formerNames: optional(list(name)),
  explored: maybeFlag,
  firstSeen: time,
  lastSeen: time,
  droppedAt: maybeTime,
});

const evidence = record<SnapshotEvidence>({
  source: text,
  query: maybeText,
  queryId: maybeText,
  at: maybeTime,
  user: maybeText,
  durationMs: maybeCount,
  rows: maybeCount,
  runs: maybeCount,
  process: maybeText,
  via: optional(texts),
  indirect: maybeFlag,
});

const edge = record<SnapshotEdge>({
  source: text,
  sourceColumn: maybeText,
  target: text,
  targetColumn: maybeText,
  kind: oneOf(EDGE_KINDS),
  evidence: list(evidence),
  firstSeen: time,
  lastSeen: time,
  lastChanged: time,
});

const query = record<SnapshotQuery>({
  ...sqlFields,
  id: text,
  source: text,
  runs: count,
  users: texts,
  userCount: count,
  firstRunAt: maybeTime,
  lastRunAt: maybeTime,
  queryId: maybeText,
  durationMs: maybeCount,
  rows: maybeCount,
  objects: texts,
  temporary: optional(list(name)),
});

const notice = record<SnapshotNotice>({
  kind: oneOf(NOTICE_KINDS),
  source: text,
  message: text,
  remedy: maybeText,
  object: maybeText,
  at: time,
});

const snapshot = record<Snapshot>({
  version: oneOf([SNAPSHOT_VERSION]),
  connection: record<SnapshotConnection>({
    id: text,
    platform: oneOf(PLATFORMS),
    database: maybeText,
    schema: maybeText,
  }),
  fetchedAt: time,
  syncedAt: maybeTime,
  historyDays: count,
  objects: list(object),
  edges: list(edge),
  queries: list(query),
  notices: list(notice),
});
