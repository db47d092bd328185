import { columnKey, type AssetTag } from '../../model/asset';
import type { TagGap } from '../../protocol';
import { isOff } from '../../tags/sensitivity';
import type { Workspace, WorkspaceProblem } from '../../workspace';

export interface UnappliedTag {
  readonly tag: AssetTag;
  readonly gap: TagGap;
}

/** The tags in headwater.yml whose asset or column is not there. What they were meant for is followed by nothing. */
export function unappliedTags(workspace: Workspace): UnappliedTag[] {
  const { file, problems, contribution } = workspace.declarations();
  const text = workspace.text(file) ?? '';
  const about = (name: string | undefined, ...codes: string[]): WorkspaceProblem[] =>
    problems.filter(({ code, span }) => codes.includes(code) && text.slice(span.start, span.end) === name);
  const gapAt = ({ line, message }: WorkspaceProblem): Pick<TagGap, 'file' | 'line' | 'reason'> => ({
    file,
    line,
    reason: `The tag is not applied. ${message}`,
  });

  const ofAssets = (workspace.config().tags?.apply ?? []).flatMap(({ tag, value, asset = '' }): UnappliedTag[] => {
    const [problem] = about(asset, 'missing-asset', 'ambiguous-asset');
    if (!problem) return [];
    const gap = { asset: `missing:${asset}`, name: asset, kind: 'external', column: null, ...gapAt(problem) };
    return [{ tag: { name: tag, value: value?.toString() }, gap }];
  });
  const ofColumns = contribution.assets.flatMap(({ id, name, kind, columnNotes = [], evidence }) =>
    columnNotes.flatMap(({ name: column, tags = [] }): UnappliedTag[] => {
      const distance = ({ line }: WorkspaceProblem): number => Math.abs(line - (evidence.place?.line ?? 0));
      const [problem] = about(column, 'missing-column').sort((a, b) => distance(a) - distance(b));
      const asset = workspace.graph().asset(id);
      const mayHaveIt = asset?.open ?? asset?.columns.some((each) => columnKey(each.name ?? '') === columnKey(column));
      if (!problem || mayHaveIt) return [];
      return tags.map((tag) => ({ tag, gap: { asset: id, name, kind, column, ...gapAt(problem) } }));
    }),
  );
  return [...ofAssets, ...ofColumns].filter(({ tag }) => !isOff(tag));
}
