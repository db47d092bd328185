import type { TagName, TagsParams, TagsReport } from '../../protocol';
import { groupBy } from '../../support/collections';
import { shortList } from '../../support/words';
import { isOff, matchesAny, tagKey, tagLabel } from '../../tags/sensitivity';
import type { Setting } from '../../tags/settings';
import { spreadOf } from '../../tags/spread';
import { sensitivePatterns, taggerOf, travels } from '../../tags/tagger';
import type { Context } from '../context';
import { UserError } from '../user-error';

/** The tags that follow values, the sensitive ones first. */
export function tagNames({ workspace }: Context): TagName[] {
  const settings = taggerOf(workspace, workspace.graph()).settings.all.filter((each) => travels(each) && !each.unset);
  return [...groupBy(settings, ({ key }) => key)]
    .map(([tag, group]) => ({ tag, sensitive: group.some(({ sensitive }) => sensitive) }))
    .sort((a, b) => Number(b.sensitive) - Number(a.sensitive) || (a.tag < b.tag ? -1 : 1));
}

/** Where one tag goes, or each that travels. A tag that is asked for by name is followed, sensitive or not. */
export function tagsReport(context: Context, { tag }: TagsParams): TagsReport {
  const { workspace } = context;
  const graph = workspace.graph();
  if (tag === undefined) {
    const tagger = taggerOf(workspace, graph);
    const tags = tagNames(context).map((name) => ({ ...name, ...spreadOf(tagger, ({ key }) => key === name.tag) }));
    return { version: 1, tags };
  }
  const patterns = sensitivePatterns(workspace);
  const tagger = taggerOf(workspace, graph, [...patterns, tag]);
  const isIt = (setting: Setting): boolean =>
    !isOff(setting) && (setting.key === tagKey(tag) || matchesAny([tag], setting));
  const found = tagger.settings.all.filter(isIt);
  if (found.length === 0) {
    const known = [...new Set(tagger.settings.all.filter((each) => !isOff(each)).map(tagLabel))].sort();
    const remedy = known.length > 0 ? `There is ${shortList(known, 10)}.` : 'Set it in dbt, SQL or headwater.yml.';
    throw new UserError(`Nothing has the tag "${tag}". ${remedy}`);
  }
  const sensitive = found.some((setting) => matchesAny(patterns, setting));
  return { version: 1, tags: [{ tag, sensitive, ...spreadOf(tagger, isIt) }] };
}
