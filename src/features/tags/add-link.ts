import type { AddLinkParams, FileText, LinkEnd, TagsParams } from '../../protocol';
import { groupBy } from '../../support/collections';
import { CONFIG_FILES } from '../../workspace';
import { appendToConfig } from '../../workspace/config/append';
import { assetsOfFile, inPipeline } from '../assets';
import type { Context } from '../context';

/** All that a link could start or end at, the file's own first. Namesakes go by their ids. */
export function linkEnds(context: Context, { uri }: TagsParams): LinkEnd[] {
  const graph = context.workspace.graph();
  const own = new Set(uri === undefined ? [] : assetsOfFile(graph, context.pathOf(uri)));
  const assets = [...graph.ids()]
    .filter((id) => inPipeline(graph, id) && !id.startsWith('missing:'))
    .flatMap((id) => graph.asset(id) ?? [])
    .filter(({ status }) => status === undefined);
  const byName = groupBy(assets, ({ name }) => name.toLowerCase());
  return assets
    .map(({ id, name, kind, relation }) => {
      const rivals = byName.get(name.toLowerCase())?.filter((other) => other.id !== id) ?? [];
      const isPlain = rivals.every((other) => relation && !other.relation && !other.id.startsWith('declared:'));
      return { name: isPlain ? name : id, kind, here: own.has(id) };
    })
    .sort((a, b) => Number(b.here) - Number(a.here) || (a.name < b.name ? -1 : 1));
}

export function linkColumns({ workspace }: Context, { name }: { readonly name: string }): string[] {
  const graph = workspace.graph();
  const assets = graph.find(name).flatMap((id) => graph.asset(id) ?? []);
  const asset = assets.find(({ relation }) => relation) ?? assets[0];
  return asset?.columns.flatMap((column) => (column.name === null || column.name === '*' ? [] : column.name)) ?? [];
}

/** headwater.yml with one more link, written in the entry of the end that is new, or else of the downstream end. */
export function addLink(context: Context, { upstream, downstream, columns }: AddLinkParams): FileText {
  const { workspace } = context;
  const path = CONFIG_FILES.find((file) => workspace.text(file) !== undefined) ?? CONFIG_FILES[0];
  const linkTo = (asset: string): unknown[] => [columns.length > 0 ? { asset, columns } : asset];
  const inUpstream = upstream.kind !== undefined && downstream.kind === undefined;
  const entries = inUpstream
    ? [{ ...upstream, downstream: linkTo(downstream.name) }]
    : [...(upstream.kind === undefined ? [] : [upstream]), { ...downstream, upstream: linkTo(upstream.name) }];
  const text = entries.reduce((all, entry) => appendToConfig(all, 'assets', entry), workspace.text(path) ?? '');
  return { uri: context.uriOf(path), text };
}
