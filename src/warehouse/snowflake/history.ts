import { distinct } from '../../support/collections';
import { batches } from '../collections';
import type { FoundObject } from '../findings';
import { recordUsage } from '../usage';
import { asText, asTime, type Row } from '../values';
import { LOCATION, parseAccessRecord, type Accessed, type AccessRecord } from './access-record';
import { TemporaryTables } from './bridge';
import { recordStatement } from './history-edges';
import { DDL, HANDOVERS, MAX_STATEMENTS, STATEMENTS, USAGE } from './history-sql';
import { locationObject, objectInDomain, spellingsOf, splitName } from './names';
import type { SnowflakeContext } from './sources';

const NAMES_PER_STATEMENT = 2000;
const CREATES_TEMPORARY =
  /\bcreate\s+(?:or\s+replace\s+)?(?:(?:secure|local|global|scoped)\s+)*(?:temp|temporary|volatile)\s/i;

/** Reads ACCESS_HISTORY with QUERY_HISTORY: who read and wrote what, by which statement. */
export class History {
  private readonly records = new Map<string, AccessRecord>();
  private readonly temporary = new TemporaryTables(this.records);
  private readonly namesBySpelling = new Map<string, readonly string[]>();
  /** The DDL of each name that has been asked about. */
  private readonly ddl = new Map<string, Row[]>();

  constructor(private readonly context: SnowflakeContext) {}

  async read(objects: readonly FoundObject[]): Promise<boolean> {
    const { findings, sources } = this.context;
    for (const { name } of findings.objects.values()) {
      for (const spelling of spellingsOf(name)) this.namesBySpelling.set(spelling, name);
    }
    const bySpelling = new Map(objects.flatMap((object) => spellingsOf(object.name).map((name) => [name, object])));
    const names = [...bySpelling.keys()];
    const { records, isCut } = await this.statementsThroughTemporaries(names);
    const usage = await this.query(USAGE, names);
    const scope = { context: this.context, temporary: this.temporary, objectOf: this.objectOf };
    for (const record of records) recordStatement(scope, record);
    recordUsage(bySpelling, usage);
    this.recordDdl(distinct([...names, ...records.flatMap(namesIn)]));
    if (isCut) {
      const message = `Only ${MAX_STATEMENTS} distinct statements were read at a time, the most varied and frequent first.`;
      findings.notice('truncated', sources.history.name, message, {
        remedy: 'Fetch fewer tables, or fewer days of history.',
      });
    }
    return !isCut;
  }

  private readonly objectOf = ({ name, domain }: Accessed): FoundObject =>
    domain === LOCATION
      ? locationObject(this.context.findings, name)
      : objectInDomain(this.context.findings, domain, this.partsOf(name));

  private partsOf(dotted: string): readonly string[] {
    return this.namesBySpelling.get(dotted) ?? splitName(dotted);
  }

  private async statementsThroughTemporaries(first: string[]): Promise<{ records: AccessRecord[]; isCut: boolean }> {
    const found = new Map<string, AccessRecord>();
    let isCut = false;
    for (let names = first; names.length > 0;) {
      const rows = await this.query(STATEMENTS, names);
      isCut ||= rows.length >= MAX_STATEMENTS;
      const records = rows.map(parseAccessRecord);
      for (const record of records) {
        found.set(record.key, record);
        this.records.set(record.key, record);
      }
      names = await this.findTemporaries(distinct([...names, ...records.flatMap(namesIn)]));
      for (const { name, writer, reader } of await this.query(HANDOVERS, names)) {
        this.temporary.addHandover(asText(name) ?? '', asText(writer) ?? '', asText(reader) ?? '');
      }
    }
    return { records: [...found.values()], isCut };
  }

  /** Of the names not asked about before, those last created as temporary. */
  private async findTemporaries(names: string[]): Promise<string[]> {
    const fresh = names.filter((name) => !this.ddl.has(name));
    const rows = await this.query(DDL, fresh);
    rows.sort((a, b) => Number(a.last_time) - Number(b.last_time));
    for (const name of fresh) this.ddl.set(name, []);
    for (const row of rows) for (const name of [row.name, row.new_name]) this.ddl.get(asText(name) ?? '')?.push(row);
    const temporary = fresh.filter((name) => {
      const creation = this.ddl
        .get(name)
        ?.findLast(({ operation }) => operation === 'CREATE' || operation === 'REPLACE');
      // A temporary table may shadow a real one, which stays real.
      return CREATES_TEMPORARY.test(asText(creation?.query_text) ?? '') && this.tableNamed(name).presence !== 'present';
    });
    for (const name of temporary) this.temporary.names.add(name);
    return temporary;
  }

  private recordDdl(names: readonly string[]): void {
    for (const name of names.filter((each) => !this.temporary.names.has(each))) {
      const changes = this.ddl.get(name) ?? [];
      for (const row of changes) {
        const former =
          row.new_name === name ? asText(row.name) : row.name === name ? asText(row.swapped_with) : undefined;
        if (former) this.recordRename(this.tableNamed(former), this.tableNamed(name), row);
      }
      const last = changes.at(-1);
      const isGone = last?.name === name && (last.operation === 'DROP' || asText(last.new_name) !== undefined);
      if (!isGone || this.tableNamed(name).presence === 'present') continue;
      Object.assign(this.tableNamed(name), { presence: 'dropped', droppedAt: asTime(last.last_time) });
    }
  }

  /** The rows written under the old name are now under the new one, so lineage passes from one to the other. */
  private recordRename(from: FoundObject, to: FoundObject, row: Row): void {
    const { findings, sources } = this.context;
    to.formerNames = [...(to.formerNames ?? []), from.name];
    const evidence = {
      source: sources.history.name,
      at: asTime(row.last_time),
      process: asText(row.new_name) ? 'RENAME' : 'SWAP',
    };
    for (const column of [undefined, ...(to.columns ?? []).map(({ name }) => name)]) {
      findings.edge(
        { source: from.id, sourceColumn: column, target: to.id, targetColumn: column, kind: 'write' },
        evidence,
      );
    }
  }

  private tableNamed(name: string): FoundObject {
    return this.objectOf({ name, domain: 'TABLE' });
  }

  private async query(sql: string, names: readonly string[]): Promise<Row[]> {
    const { session, historyDays } = this.context;
    const results = [];
    for (const batch of batches(names, NAMES_PER_STATEMENT))
      results.push(await session.query(sql, [JSON.stringify(batch), historyDays]));
    return results.flat();
  }
}

function namesIn({ reads, baseReads, targets }: AccessRecord): string[] {
  return [...reads, ...baseReads, ...targets].flatMap(({ name, domain }) => (/table|view/i.test(domain) ? [name] : []));
}
