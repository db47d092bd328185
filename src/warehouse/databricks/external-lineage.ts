import { isRelationKind } from '../../model/snapshot';
import { inParallel } from '../collections';
import { failedWith } from '../errors';
import { addFacts, type Findings, type FoundObject } from '../findings';
import { asRow, asRows, asText, type Row } from '../values';
import { allPages, pathObject, tableObject } from './objects';
import type { DatabricksContext } from './sources';

export const EXTERNAL_LINEAGE = '/api/2.0/lineage-tracking/external-lineage';

/** Reads the links that people and tools registered to outside systems. The system tables leave them out. */
export async function readExternalLineage(
  context: DatabricksContext,
  objects: readonly FoundObject[],
): Promise<FoundObject[]> {
  const { client, findings, sources } = context;
  const whole: FoundObject[] = [];
  await inParallel(objects, async (object) => {
    const anchor = anchorOf(object);
    try {
      for (const direction of anchor ? ['UPSTREAM', 'DOWNSTREAM'] : []) {
        const query = { ...anchor, lineage_direction: direction, page_size: '1000' };
        for (const link of await allPages(client, EXTERNAL_LINEAGE, 'external_lineage_relationships', query))
          recordLink(context, link);
      }
      if (anchor) whole.push(object);
    } catch (error) {
      if (!failedWith(error, 'denied', 'missing')) throw error;
      findings.failure(sources.external, error, object);
    }
  });
  return whole;
}

function anchorOf({ id, kind, name, version = '' }: FoundObject): Record<string, string> | undefined {
  const dotted = name.join('.');
  if (isRelationKind(kind)) return { 'object_info.table.name': dotted };
  if (kind === 'path') return { 'object_info.path.url': dotted };
  if (kind === 'ml-model')
    return { 'object_info.model_version.name': dotted, 'object_info.model_version.version': version };
  return id.startsWith('external:') ? { 'object_info.external_metadata.name': dotted } : undefined;
}

function recordLink({ findings, sources }: DatabricksContext, link: Row): void {
  const info = asRow(link.external_lineage_info);
  const [from, to] = [info.source, info.target].map((end) =>
    endOf(findings, asRow(end), asRow(link.external_metadata_info)),
  );
  if (!from || !to) return;
  for (const { source, target } of [{}, ...asRows(info.columns)] as Row[]) {
    findings.edge(
      { source: from.id, sourceColumn: asText(source), target: to.id, targetColumn: asText(target), kind: 'write' },
      { source: sources.external.name },
    );
  }
}

function endOf(findings: Findings, end: Row, metadata: Row): FoundObject | undefined {
  const [table, path, model, external] = [
    asRow(end.table).name,
    asRow(end.path).url,
    asRow(end.model_version).name,
    asRow(end.external_metadata).name,
  ].map(asText);
  if (table) return tableObject(findings, table);
  if (path) return pathObject(findings, path);
  if (model) {
    const version = asText(asRow(end.model_version).version);
    return Object.assign(findings.object('ml-model', model.split('.'), version), { version });
  }
  if (!external) return undefined;
  const object = findings.object('external', [external]);
  if (metadata.name === external) {
    const url = asText(metadata.url);
    object.nativeKind =
      [metadata.system_type, metadata.entity_type].flatMap((word) => asText(word) ?? []).join(' ') || undefined;
    addFacts(object, {
      owner: asText(metadata.owner),
      comment: asText(metadata.description),
      url: url?.match(/^https?:\/\/.*/)?.[0],
    });
  }
  return object;
}
