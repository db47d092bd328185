import { append } from '../../support/collections';
import type { AccessRecord, ColumnUse } from './access-record';

/** A real object that data came from, perhaps through temporary tables. */
export interface Origin {
  readonly use: ColumnUse;
  /** The statement that read it. */
  readonly record: AccessRecord;
  /** The temporary tables on the way, upstream first. */
  readonly via: readonly string[];
}

/** Follows what a statement read back through temporary tables, along the handovers that really took place. */
export class TemporaryTables {
  readonly names = new Set<string>();
  private readonly writers = new Map<string, string[]>();
  private readonly handedOn = new Set<string>();

  constructor(private readonly records: ReadonlyMap<string, AccessRecord>) {}

  addHandover(table: string, writer: string, reader: string): void {
    append(this.writers, `${reader}\0${table}`, writer);
    this.handedOn.add(writer);
  }

  /** Another statement read what this one wrote. */
  isHandedOn(record: AccessRecord): boolean {
    return this.handedOn.has(record.key);
  }

  /** A temporary view has no writer on record; the base sources of its reader stand in for one. */
  isOpaque(record: AccessRecord, { name }: ColumnUse): boolean {
    return this.names.has(name) && this.writersOf(record, name).length === 0;
  }

  /** Everything real that the statement, or one that fed it, read. */
  readOrigins(record: AccessRecord): Origin[] {
    return this.trace(record, this.readsOf(record), (writer) => this.readsOf(writer));
  }

  /** The real columns whose values reach these uses. */
  valueOrigins(record: AccessRecord, uses: readonly ColumnUse[]): Origin[] {
    return this.trace(record, uses, (writer, { name, column }) =>
      writer.columnWrites
        .filter(({ target }) => target.name === name && target.column === column)
        .flatMap(({ direct, base }) =>
          direct.some((use) => this.isOpaque(writer, use)) ? [...direct, ...base] : direct,
        ),
    );
  }

  private readsOf(record: AccessRecord): readonly ColumnUse[] {
    return record.reads.some((use) => this.isOpaque(record, use))
      ? [...record.reads, ...record.baseReads]
      : record.reads;
  }

  private trace(
    start: AccessRecord,
    uses: readonly ColumnUse[],
    sourcesOf: (writer: AccessRecord, use: ColumnUse) => readonly ColumnUse[],
  ): Origin[] {
    const queue: Origin[] = uses.map((use) => ({ use, record: start, via: [] }));
    const seen = new Set<string>();
    for (const { use, record, via } of queue) {
      for (const writer of this.writersOf(record, use.name)) {
        for (const source of sourcesOf(writer, use)) {
          const key = `${writer.key}\0${source.name}\0${source.column ?? ''}`;
          if (!seen.has(key)) queue.push({ use: source, record: writer, via: [use.name, ...via] });
          seen.add(key);
        }
      }
    }
    return queue.filter(({ use }) => !this.names.has(use.name));
  }

  private writersOf(reader: AccessRecord, table: string): AccessRecord[] {
    return (this.writers.get(`${reader.key}\0${table}`) ?? []).flatMap((key) => this.records.get(key) ?? []);
  }
}
