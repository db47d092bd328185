import type { Role } from '../model/role';
import type { DatasetName, SchemaField } from '../protocol';
import { LineIndex } from '../text/line-index';
import type { Problem } from '../text/problem';
import { redactSql } from '../text/redact';
import { objectOf, objectsOf, piecesOf, textOf, type Json, type Piece } from './json';
import { TRANSFORMATIONS } from './spec';

export interface EventFile {
  readonly events: readonly ReadEvent[];
  readonly problems: readonly (Problem & { readonly line: number })[];
}

/** What is kept of a run, job or dataset event. */
export interface ReadEvent {
  readonly file: string;
  readonly line: number;
  readonly job?: DatasetName;
  readonly runId?: string;
  readonly time?: string;
  readonly failed: boolean;
  /** In lower case: `airflow`, `spark`, `dbt`, `headwater`… */
  readonly integration?: string;
  readonly sql?: string;
  readonly inputs: readonly ReadDataset[];
  readonly outputs: readonly ReadDataset[];
}

export interface ReadDataset extends DatasetName {
  readonly type?: string;
  readonly subType?: string;
  readonly description?: string;
  readonly fields?: readonly SchemaField[];
  readonly links?: readonly (DatasetName & { readonly type?: string })[];
  readonly sources?: readonly ReadSource[];
  /** Its column lineage tells of filters and joins too. */
  readonly listsRowSources?: boolean;
}

export interface ReadSource extends DatasetName {
  readonly field: string;
  /** The column that it feeds. */
  readonly output: string | undefined;
  readonly role: Role;
  readonly masking: boolean;
}

const MAX_PROBLEMS = 20;
const ROLES = new Map(Object.entries(TRANSFORMATIONS).map(([role, { subtype }]) => [subtype, role as Role]));

/** Reads all the events that it can, and says where it could not. */
export function readEvents(file: string, text: string): EventFile {
  const lines = new LineIndex(text);
  const events: ReadEvent[] = [];
  const problems: EventFile['problems'][number][] = [];
  let unread = 0;
  const report = ({ start, end }: Piece, line: number, message: string): void => {
    const span = { start, end: Math.min(end, start + 80) };
    if (++unread <= MAX_PROBLEMS) problems.push({ code: 'openlineage', severity: 'warning', message, span, line });
  };
  for (const piece of piecesOf(text)) {
    const line = lines.positionAt(piece.start).line + 1;
    if (piece.error) {
      report(
        piece,
        line,
        `This ${piece.error}, so it was not imported. Mend or remove it; the other events still apply.`,
      );
      continue;
    }
    // Marquez lists events under a key.
    const wrapped = objectOf(piece.value).events;
    for (const written of Array.isArray(wrapped) ? objectsOf(wrapped) : [objectOf(piece.value)]) {
      const { event, fault } = eventOf(written, file, line);
      if (event) events.push(event);
      if (fault) report(piece, line, fault);
    }
  }
  const last = problems.at(-1);
  if (last && unread > MAX_PROBLEMS)
    problems.push({
      ...last,
      message: `${unread - MAX_PROBLEMS} more entries below this one could not be imported either.`,
    });
  return { events, problems };
}

function eventOf(event: Json, file: string, line: number): { event?: ReadEvent; fault?: string } {
  const job = nameOf(objectOf(event.job));
  if (!job && !nameOf(objectOf(event.dataset)))
    return {
      fault:
        'This is not an OpenLineage event: it names no `job` and no `dataset`. Remove it, or narrow `openlineage.import` in headwater.yml.',
    };
  const facets = objectOf(objectOf(event.job).facets);
  const written = {
    inputs: objectsOf(event.inputs),
    outputs: job ? objectsOf(event.outputs) : [objectOf(event.dataset)],
  };
  const time = new Date(textOf(event.eventTime)?.replace(/^[\d-]{10}T[\d:.]+$/, '$&Z') ?? NaN);
  const sql = textOf(objectOf(facets.sql).query);
  const integration =
    textOf(objectOf(facets.jobType).integration) ??
    /headwater|dbt|airflow|spark|flink/i.exec(textOf(event.producer) ?? '')?.[0];
  return {
    event: {
      file,
      line,
      job,
      runId: textOf(objectOf(event.run).runId),
      time: Number.isNaN(time.getTime()) ? undefined : time.toISOString(),
      failed: /^(?:FAIL|ABORT)/i.test(textOf(event.eventType) ?? ''),
      integration: integration?.toLowerCase(),
      sql: sql && redactSql(sql),
      inputs: written.inputs.flatMap(datasetOf),
      outputs: written.outputs.flatMap(datasetOf),
    },
    fault: [...written.inputs, ...written.outputs].every(nameOf)
      ? undefined
      : 'A dataset of this event has no `name`, so it was left out. The rest of the event was imported.',
  };
}

function nameOf(named: Json): DatasetName | undefined {
  const name = textOf(named.name);
  return name === undefined ? undefined : { namespace: textOf(named.namespace) ?? 'default', name };
}

function datasetOf(dataset: Json): ReadDataset[] {
  const name = nameOf(dataset);
  if (!name) return [];
  const facets = { ...objectOf(dataset.outputFacets), ...objectOf(dataset.facets) };
  const fields = objectsOf(objectOf(facets.schema).fields).flatMap((field) => {
    const column = textOf(field.name);
    return column ? [{ name: column, type: textOf(field.type), description: textOf(field.description) }] : [];
  });
  const links = objectsOf(objectOf(facets.symlinks).identifiers).flatMap((link) => {
    const linked = nameOf(link);
    return linked ? [{ ...linked, type: textOf(link.type) }] : [];
  });
  const lineage = objectOf(facets.columnLineage);
  const sources = sourcesOf(lineage);
  return [
    {
      ...name,
      type: textOf(objectOf(facets.datasetType).datasetType),
      subType: textOf(objectOf(facets.datasetType).subType),
      description: textOf(objectOf(facets.documentation).description),
      fields: fields.length > 0 ? fields : undefined,
      links: links.length > 0 ? links : undefined,
      sources: sources.length > 0 ? sources : undefined,
      listsRowSources: Array.isArray(lineage.dataset) || undefined,
    },
  ];
}

function sourcesOf(lineage: Json): ReadSource[] {
  const read = (input: Json, output: string | undefined, column: Json = {}): ReadSource[] => {
    const name = nameOf(input);
    const field = textOf(input.field);
    if (!name || !field) return [];
    const given = objectsOf(input.transformations);
    // Before transformations were listed, a column had one `transformationType`.
    const older = { subtype: column.transformationType, masking: column.transformationType === 'MASKED' };
    return (given.length > 0 ? given : [older]).map(({ type, subtype, masking }: Json) => {
      const unnamed = output === undefined ? 'filter' : type === 'INDIRECT' ? 'conditional' : 'transformation';
      const role = ROLES.get(textOf(subtype)?.toUpperCase() ?? '') ?? unnamed;
      return { ...name, field, output, role, masking: masking === true };
    });
  };
  return [
    ...Object.entries(objectOf(lineage.fields)).flatMap(([output, column]) =>
      objectsOf(objectOf(column).inputFields).flatMap((input) => read(input, output, objectOf(column))),
    ),
    ...objectsOf(lineage.dataset).flatMap((input) => read(input, undefined)),
  ];
}
