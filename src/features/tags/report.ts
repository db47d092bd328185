import type { AssetTag } from '../../model/asset';
import type { TagName, TagsParams, TagSpread, TagsReport } from '../../protocol';
import { groupBy } from '../../support/collections';
import { shortList } from '../../support/words';
import { isOff, matchesAny, tagKey, tagLabel } from '../../tags/sensitivity';
import { spreadOf } from '../../tags/spread';
import { sensitivePatterns, taggerOf, travels, type Tagger } from '../../tags/tagger';
import type { Context } from '../context';
import { UserError } from '../user-error';
import { unappliedTags, type UnappliedTag } from './unapplied';

/** The tags that follow values, the sensitive ones first. */
export function tagNames({ workspace }: Context): TagName[] {
  const settings = taggerOf(workspace, workspace.graph()).settings.all.filter((each) => travels(each) && !each.unset);
  const patterns = sensitivePatterns(workspace);
  const meant = unappliedTags(workspace).map(({ tag }) => ({
    key: tagKey(tag.name),
    sensitive: matchesAny(patterns, tag),
  }));
  return [...groupBy([...settings, ...meant], ({ key }) => key)]
    .map(([tag, group]) => ({ tag, sensitive: group.some(({ sensitive }) => sensitive) }))
    .sort((a, b) => Number(b.sensitive) - Number(a.sensitive) || (a.tag < b.tag ? -1 : 1));
}

/** Where one tag goes, or each that travels. A tag that is asked for by name is followed, sensitive or not. */
export function tagsReport(context: Context, { tag }: TagsParams): TagsReport {
  const { workspace } = context;
  const graph = workspace.graph();
  const unapplied = unappliedTags(workspace);
  if (tag === undefined) {
    const tagger = taggerOf(workspace, graph);
    const tags = tagNames(context).map((name) => ({
      ...name,
      ...spreadWithGaps(tagger, unapplied, (each) => tagKey(each.name) === name.tag),
    }));
    return { version: 1, tags };
  }
  const patterns = sensitivePatterns(workspace);
  const tagger = taggerOf(workspace, graph, [...patterns, tag]);
  const isIt = (each: AssetTag): boolean =>
    !isOff(each) && (tagKey(each.name) === tagKey(tag) || matchesAny([tag], each));
  const found = [...tagger.settings.all, ...unapplied.map((each) => each.tag)].filter(isIt);
  if (found.length === 0) {
    const known = [...new Set(tagger.settings.all.filter((each) => !isOff(each)).map(tagLabel))].sort();
    const remedy = known.length > 0 ? `There is ${shortList(known, 10)}.` : 'Set it in dbt, SQL or headwater.yml.';
    throw new UserError(`Nothing has the tag "${tag}". ${remedy}`);
  }
  const sensitive = found.some((setting) => matchesAny(patterns, setting));
  return { version: 1, tags: [{ tag, sensitive, ...spreadWithGaps(tagger, unapplied, isIt) }] };
}

/** A name in headwater.yml that matches nothing is a gap, and no place where the tag is set. */
function spreadWithGaps(
  tagger: Tagger,
  unapplied: readonly UnappliedTag[],
  isIt: (tag: AssetTag) => boolean,
): Omit<TagSpread, 'tag' | 'sensitive'> {
  const spread = spreadOf(tagger, isIt);
  const missed = unapplied.filter(({ tag }) => isIt(tag)).map(({ gap }) => gap);
  const origins = spread.origins.filter(
    ({ asset, column }) => !missed.some((gap) => gap.asset === asset && gap.column === column),
  );
  return { ...spread, origins, gaps: [...missed, ...spread.gaps] };
}
