import { nodeDetails, yamlMentions } from '../../dbt';
import { columnKey, type AssetId } from '../../model/asset';
import type { Location } from '../../protocol';
import { LineIndex } from '../../text/line-index';
import type { Context } from '../context';
import { rangeOf } from '../document';

/** Where dbt's YAML names a node or, given `column`, that column of it. */
export function yamlLocations(context: Context, asset: AssetId, column?: string): Location[] {
  const { dbt } = context.workspace;
  const node = context.workspace.dbtNode(asset);
  const file = node && nodeDetails(dbt, node.root, node.id).propertiesFile;
  if (!node || file === undefined) return [];
  const key = column === undefined ? undefined : columnKey(column);
  const mentions = yamlMentions(dbt, node.root, file).filter(
    (mention) =>
      mention.node === node.id && (mention.column === undefined ? undefined : columnKey(mention.column)) === key,
  );
  const lines = new LineIndex(mentions.length > 0 ? (dbt.readText(file) ?? '') : '');
  return mentions.map(({ span }) => ({ uri: context.uriOf(file), range: rangeOf(lines, span) }));
}
