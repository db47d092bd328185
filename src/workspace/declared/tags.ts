import type { AssetFacts } from '../../model/asset';
import type { ContainerFacts } from '../../model/flow';
import type { TagEntry } from '../config/types';
import { remarkOn } from './assets';
import type { DeclarationReader } from './reader';

/** The tags that headwater.yml applies. One with no database, schema or asset is on the whole account. */
export function readTags(
  reader: DeclarationReader,
  entries: readonly TagEntry[],
): { assets: AssetFacts[]; containers: ContainerFacts[] } {
  const assets: AssetFacts[] = [];
  const containers: ContainerFacts[] = [];
  for (const entry of entries) {
    const { tag, value, database, schema, asset, columns } = entry;
    const tags = [{ name: tag, value: value === undefined ? undefined : String(value) }];
    const span = reader.spanOf(entry, asset ?? tag);
    if (asset === undefined) {
      if (columns) reader.report('config', span, `The columns of this ${tag} tag need an \`asset\`.`);
      else containers.push({ database, schema, tags, evidence: reader.evidence(span) });
      continue;
    }
    const id = reader.asset([database, schema, asset].filter(Boolean).join('.'), span, 'Correct the name.');
    if (id === undefined) continue;
    for (const column of columns ?? []) reader.checkColumn(id, column, reader.spanOf(columns ?? entry, column));
    const said = columns ? { columnNotes: columns.map((name) => ({ name, tags })) } : { tags };
    assets.push({ ...remarkOn(reader, id, span), ...said });
  }
  return { assets, containers };
}
