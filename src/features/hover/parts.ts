import type { AssetId } from '../../model/asset';
import { COMMANDS, type ShowLineageArgument } from '../../protocol';
import { clip, shownCount } from '../../support/words';
import { assetName, countAssets } from '../assets';
import type { Context } from '../context';
import { locatePlace } from '../document';
import { bullets, code, commandLink, dotted, link, plain } from '../markdown';
import type { RowChoices } from '../provenance/rows';
import type { Written } from '../provenance/steps';
import type { Subject } from '../subject';
import type { ShownTag } from '../tags/shown';

export const MAX_INLINE_SQL = 72;
const MAX_DESCRIPTION = 240;
const MAX_ROW_CHOICES = 2;
const MAX_DOUBTS = 1;
const MAX_TAGS = 3;

/** A heading with its one item beside it, or with a list below. */
export function section(heading: string, items: readonly string[], rest?: string): string | undefined {
  const [first] = items;
  if (first === undefined) return undefined;
  if (items.length === 1 && !rest) return `**${heading}** ${first}`;
  return `**${heading}**\n${bullets(rest ? [...items, `*${rest}*`] : items)}`;
}

/** "line 12" in the hovered file, "orders.sql:12" elsewhere. */
export function whereLink({ document }: Subject, { path, file, line, location }: Written): string {
  if (!location) return plain(file);
  return link(plain(path === document.path ? `line ${line}` : `${file}:${line}`), location);
}

export function assetLink(context: Context, id: AssetId): string {
  const graph = context.graph();
  return link(plain(assetName(graph, id)), locatePlace(context, graph.asset(id)?.place));
}

export function descriptionOf(text: string | undefined): string | undefined {
  return text?.trim() ? plain(clip(text.trim(), MAX_DESCRIPTION)) : undefined;
}

export function tagList(tags: readonly ShownTag[]): string | undefined {
  return tags.length > 0 ? `tags ${tags.map(({ label }) => code(label)).join(' ')}` : undefined;
}

export function tagsSection(tags: readonly ShownTag[]): string | undefined {
  const shown = shownCount(tags.length, MAX_TAGS);
  const items = tags.slice(0, shown).map(({ label, story }) => `${code(label)} ${plain(story)}`);
  return section('Tags', items, tags.length > shown ? `and ${tags.length - shown} more` : undefined);
}

export function rowsSection(
  context: Context,
  subject: Subject,
  { choices, undescribed, unopened }: RowChoices,
): string | undefined {
  const total = choices.length + undescribed;
  const shown = unopened.length > 0 ? MAX_ROW_CHOICES : shownCount(total, MAX_ROW_CHOICES);
  const items = choices.slice(0, shown).map((choice) => {
    const owner = choice.owner && choice.path === subject.document.path ? `${plain(choice.owner)}, ` : '';
    return `${code(clip(choice.text, MAX_INLINE_SQL))} · ${owner}${whereLink(subject, choice)}`;
  });
  const more = total > shown ? `and ${total - shown} more` : undefined;
  const above = unopened.length > 0 ? `and those of ${countAssets(context.graph(), unopened)} upstream` : undefined;
  return section('Rows chosen by', items, [more, above].filter(Boolean).join(', '));
}

export function doubtsSection(doubts: readonly string[]): string | undefined {
  const shown = shownCount(doubts.length, MAX_DOUBTS);
  const items = doubts.slice(0, shown).map((doubt) => plain(clip(doubt, MAX_DESCRIPTION)));
  return section('Uncertain', items, doubts.length > shown ? `and ${doubts.length - shown} more` : undefined);
}

/** The last line: facts, then links that run commands. */
export function footer(parts: readonly (string | undefined)[]): string | undefined {
  return dotted(parts) || undefined;
}

export function lineageLink(
  context: Context,
  { document, span }: Subject,
  view?: ShowLineageArgument['view'],
): string | undefined {
  if (!context.commands) return undefined;
  const argument: ShowLineageArgument = { uri: document.uri, position: document.lines.positionAt(span.start), view };
  return commandLink('Show lineage', COMMANDS.showLineage, argument);
}
