import { isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { columnKey } from '../../model/asset';
import { LineIndex } from '../../text/line-index';
import type { Workspace } from '../../workspace';
import type { ColumnAddress } from '../assets';
import type { TextEdit } from './edits';

/** headwater.yml tags a column by its name, so a rename that left the name there would take the tag off. */
export function tagEdits(workspace: Workspace, { asset, column }: ColumnAddress, to: string): TextEdit[] {
  if (!workspace.config().tags?.apply) return [];
  const { file: path, contribution } = workspace.declarations();
  const isIt = (name: unknown): boolean => columnKey(String(name)) === columnKey(column);
  const remarks = contribution.assets.filter(
    ({ id, columnNotes }) => id === asset && columnNotes?.some(({ name }) => isIt(name)),
  );
  if (remarks.length === 0) return [];
  const source = workspace.text(path) ?? '';
  const lines = new LineIndex(source);
  const apply = parseDocument(source).getIn(['tags', 'apply']);
  const entries = (isSeq(apply) ? apply.items : []).flatMap((entry) => {
    const [name, columns] = isMap(entry) ? [entry.get('asset', true), entry.get('columns')] : [];
    if (!name?.range || !isSeq(columns)) return [];
    return [{ name: String(name.value), line: lines.positionAt(name.range[0]).line + 1, columns: columns.items }];
  });
  return remarks.flatMap(({ name, evidence }) => {
    // A remark knows only its line, which entries in flow style may share.
    const onLine = entries.filter(({ line }) => line === evidence.place?.line);
    const own = onLine.length > 1 ? onLine.filter((entry) => `.${name}`.endsWith(`.${entry.name}`)) : onLine;
    return own
      .flatMap(({ columns }) => columns)
      .flatMap((item): TextEdit[] => {
        if (!isScalar(item) || !item.range || !isIt(item.value)) return [];
        const text = /^[\p{L}_][\p{L}\p{N}_]*$/u.test(to) ? to : JSON.stringify(to);
        return [{ path, span: { start: item.range[0], end: item.range[1] }, text }];
      });
  });
}
