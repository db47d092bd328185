import type { Asset } from '../../graph';
import type { AssetId } from '../../model/asset';
import type { Badge, Fact } from '../../protocol';
import { groupBy, uniqueBy } from '../../support/collections';
import { shortList } from '../../support/words';
import { rootWords, settingWords } from '../../tags/describe';
import { concealment } from '../../tags/handling';
import { isOff, tagKey, tagLabel } from '../../tags/sensitivity';
import type { Setting } from '../../tags/settings';
import { taggerOf, type Carried, type Tagger } from '../../tags/tagger';
import type { ColumnAddress } from '../assets';
import type { Context } from '../context';

/** A tag as the hover and the panel show it. */
export interface ShownTag {
  readonly label: string;
  readonly sensitive: boolean;
  /** "copied from raw.users.email" */
  readonly story: string;
}

const MAX_ROOTS = 2;

/** The tags of some columns that hold one value. */
export function columnTags(context: Context, addresses: readonly ColumnAddress[]): ShownTag[] {
  const tagger = taggerOf(context.workspace, context.graph());
  const all = addresses.flatMap(({ asset, column }) => {
    const arrivals = tagger.carriedBy(asset, column).filter(({ hop }) => hop);
    return [...settingTags(tagger.settings.on(asset, column), 'column'), ...arrivalTags(tagger, arrivals)];
  });
  return uniqueBy(all, ({ label }) => label).sort(sensitiveFirst);
}

/** The tags of columns that a value is made from, for one that is no asset's column, as in a CTE. */
export function sourceTags(context: Context, sources: readonly ColumnAddress[]): ShownTag[] {
  const tagger = taggerOf(context.workspace, context.graph());
  const carried = sources.flatMap(({ asset, column }) => tagger.carriedBy(asset, column));
  return [...groupBy(carried, ({ setting }) => tagLabel(setting))].map(([label, group]) => ({
    label,
    sensitive: group.some(({ setting }) => setting.sensitive),
    story: `from ${rootList(tagger, group)}`,
  }));
}

/** Its own and inherited tags, and the sensitive ones of its columns. */
export function assetTags(context: Context, { id, facts }: Asset): ShownTag[] {
  const tagger = taggerOf(context.workspace, context.graph());
  const settings = tagger.settings.on(id);
  const selectors = facts
    .flatMap(({ tags = [], kind, evidence }) => (evidence.origin === 'code' && kind !== 'table' ? tags : []))
    .filter(({ name }) => !settings.some(({ key }) => key === tagKey(name)))
    .map((tag) => ({ label: tagLabel(tag), sensitive: false, story: 'set in dbt' }));
  const all = [...settingTags(settings, 'table'), ...heldTags(tagger, id), ...selectors];
  return uniqueBy(all, ({ label }) => label).sort(sensitiveFirst);
}

export function tagBadges(tags: readonly ShownTag[]): Badge[] | undefined {
  if (tags.length === 0) return undefined;
  return tags.map(({ label, sensitive, story }) => ({
    text: label,
    tooltip: story,
    tone: sensitive ? 'warning' : undefined,
  }));
}

export function tagFacts(tags: readonly ShownTag[]): Fact[] {
  return tags.map(({ label, story }) => ({ label: `Tag ${label}`, value: story }));
}

function settingTags(settings: readonly Setting[], own: Setting['level']): ShownTag[] {
  return settings
    .filter((setting) => !isOff(setting))
    .map((setting) => ({ label: tagLabel(setting), sensitive: setting.sensitive, story: settingWords(setting, own) }));
}

function arrivalTags(tagger: Tagger, arrivals: Carried[]): ShownTag[] {
  arrivals.sort((a, b) => concealment(a.handling) - concealment(b.handling));
  return [...groupBy(arrivals, ({ setting }) => tagLabel(setting))].map(([label, group]) => ({
    label,
    sensitive: group.some(({ setting }) => setting.sensitive),
    story: [...groupBy(group, ({ handling }) => handling)]
      .map(([handling, alike]) => `${handling} from ${rootList(tagger, alike)}`)
      .join('; '),
  }));
}

function heldTags(tagger: Tagger, id: AssetId): ShownTag[] {
  const columns = tagger.isIdle ? [] : tagger.columnsOf(id);
  const held = columns.flatMap((column) => tagger.carriedBy(id, column)).filter(({ setting }) => setting.sensitive);
  return [...groupBy(held, ({ setting }) => tagLabel(setting))].map(([label, group]) => ({
    label,
    sensitive: true,
    story: `in ${shortList([...new Set(group.map(({ column }) => column ?? ''))], 4)}`,
  }));
}

function rootList({ graph }: Tagger, carried: readonly Carried[]): string {
  return shortList([...new Set(carried.map((each) => rootWords(graph, each)))].sort(), MAX_ROOTS);
}

function sensitiveFirst(a: ShownTag, b: ShownTag): number {
  return Number(b.sensitive) - Number(a.sensitive);
}
