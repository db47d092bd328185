import { checkImpact } from '../../impact';
import { columnKey } from '../../model/asset';
import type { Schema } from '../../model/schema';
import type { CursorParams, Range } from '../../protocol';
import { groupBy, uniqueBy } from '../../support/collections';
import { LineIndex } from '../../text/line-index';
import { textOf } from '../../text/span';
import { isVirtual, textContent, type Workspace } from '../../workspace';
import { addressKey, type ColumnAddress, type PlacedColumn } from '../assets';
import type { Context } from '../context';
import { documentAt } from '../document';
import { yamlLocations } from '../navigation/yaml';
import { subjectAt, type Subject } from '../subject';
import { UserError } from '../user-error';
import { applyEdits, type TextEdit } from './edits';
import { renameInUnit } from './in-unit';
import { columnId, OriginSearch, type Origin } from './origin';
import { tagEdits } from './tags';
import { unrenderedUses, type LeftOver } from './unrendered';

export interface Rename {
  readonly edits: readonly TextEdit[];
  /** What would still break or could not be checked after the edits: macro output, outside consumers, a clash of names. */
  readonly leftOver: readonly LeftOver[];
}

/** The column's name under the cursor. Null for anything else, which another extension may be able to rename. */
export function prepareRename(context: Context, params: CursorParams): { range: Range; placeholder: string } | null {
  const subject = subjectAt(context, params);
  if (!subject || !isColumn(subject)) return null;
  // Until the index is whole, a name's origin may only seem to be missing.
  if (!context.indexing()) originsOf(context, subject);
  const { document, span } = subject;
  return { range: document.locate(span).range, placeholder: unquoted(textOf(document.text, span)) };
}

/** Renames a column from where its name starts, through every star and plain copy, as far as the first alias. */
export function rename(context: Context, params: CursorParams & { readonly newName: string }): Rename | null {
  const subject = subjectAt(context, params);
  if (!subject || !isColumn(subject)) return null;
  const to = unquoted(params.newName.trim());
  if (to === '' || /[\r\n]|\{[{%#]/.test(to))
    throw new UserError('A column name cannot be empty, span lines or hold template tags.');
  const { edits, files } = spreadFrom(context, to, originsOf(context, subject));
  const from = unquoted(textOf(subject.document.text, subject.span));
  const unrendered = files
    .filter((path) => /\.sql$/i.test(path))
    .flatMap((path) => documentAt(context, path) ?? [])
    .flatMap((document) => unrenderedUses(document, from, edits));
  return { edits, leftOver: [...verify(context.workspace, edits), ...unrendered] };
}

/** Starts again whenever the name turns out to be paired with a column that has an origin of its own. */
function spreadFrom(context: Context, to: string, origins: readonly Origin[]): Spread {
  const byId = new Map(origins.map(({ unit, column, how }) => [columnId(unit, column), how]));
  const starts = origins.map(({ unit }) => unit.document.path);
  const result = spread(context, to, byId, starts, []);
  const search = new OriginSearch(context);
  const further = result.partners
    .flatMap(({ unit, column }) => search.ofColumn(unit, column))
    .filter(({ unit, column }) => !byId.has(columnId(unit, column)));
  return further.length > 0 ? spreadFrom(context, to, [...origins, ...further]) : result;
}

/** The edits that bring a column's consumers up to a rename that has already been made. */
export function updateConsumers(context: Context, old: ColumnAddress, to: string): TextEdit[] {
  // Their names resolve only while the column still has its old one.
  const undo = (schema: Schema): Schema => {
    const others = schema.columns.filter(({ name }) => columnKey(name) !== columnKey(to));
    return { ...schema, columns: [...others, { name: old.column, key: old.column, anyCase: true }] };
  };
  const workspace = context.workspace.fork(new Map(), { buffers: true, suppose: { asset: old.asset, edit: undo } });
  const before: Context = { ...context, workspace, graph: () => workspace.graph() };
  const changed = context.graph().asset(old.asset)?.place?.file;
  return spread(before, to, new Map(), [], [old]).edits.filter(
    ({ path }) => path !== changed || context.workspace.summary(path)?.faults.length,
  );
}

function isColumn({ meaning }: Subject): boolean {
  return meaning.kind === 'column' || (meaning.kind === 'asset' && meaning.column !== undefined);
}

function unquoted(name: string): string {
  return /^(?:"(.*)"|`(.*)`|\[(.*)\])$/s.exec(name)?.slice(1).join('') ?? name;
}

function originsOf(context: Context, { meaning, document, span }: Subject): Origin[] {
  const search = new OriginSearch(context);
  let origins: Origin[] = [];
  if (meaning.kind === 'asset') origins = search.ofAddress({ asset: meaning.asset, column: meaning.column ?? '' });
  if (meaning.kind === 'column') {
    const written = meaning.defines?.scope.kind === 'target' ? meaning.defines.scope : undefined;
    const asset = written?.node?.kind === 'create' ? undefined : written?.table?.asset;
    origins =
      asset === undefined
        ? (meaning.defines ? [meaning.defines] : meaning.reads).flatMap((column) =>
            search.ofColumn(meaning.unit, column),
          )
        : search.ofAddress({ asset, column: meaning.defines?.name ?? '' });
  }
  if (origins.length > 0) return origins;
  const name = textOf(document.text, span);
  throw new UserError(
    `${name} is named by a macro, a migration or a table outside these files. Give it an alias in a select list, and rename that.`,
  );
}

interface Spread {
  readonly edits: TextEdit[];
  /** Those that the name reaches, edited or not. */
  readonly files: string[];
  readonly partners: PlacedColumn[];
}

/** Visits each file that the name reaches, again whenever another of its inputs turns out to be renamed. */
function spread(
  context: Context,
  to: string,
  origins: ReadonlyMap<string, Origin['how']>,
  starts: readonly string[],
  given: readonly ColumnAddress[],
): Spread {
  const graph = context.graph();
  const addresses = new Map<string, ColumnAddress>();
  const byFile = new Map<string, ReturnType<typeof renameInUnit>[]>();
  const pending = new Set(starts);
  const add = (address: ColumnAddress): void => {
    if (addresses.has(addressKey(address))) return;
    addresses.set(addressKey(address), address);
    for (const { evidence } of [...graph.readers(address.asset), ...graph.writers(address.asset)]) {
      const file = evidence.place?.file;
      if (file !== undefined && !isVirtual(file) && !context.workspace.isMigration(file)) pending.add(file);
    }
  };
  given.forEach(add);
  for (const path of pending) {
    pending.delete(path);
    const results =
      documentAt(context, path)?.units.map((unit) => renameInUnit(unit, { to, origins, addresses })) ?? [];
    byFile.set(path, results);
    for (const { exported } of results) exported.forEach(add);
  }
  const documented = [...addresses.values()].flatMap((address) => [
    ...yamlEdits(context, address, to),
    ...tagEdits(context.workspace, address, to),
  ]);
  const results = [...byFile.values()].flat();
  const edits = [...documented, ...results.flatMap((result) => result.edits)];
  return {
    edits: uniqueBy(edits, ({ path, span }) => `${path}\0${span.start}`),
    files: [...byFile.keys()],
    partners: results.flatMap(({ partners }) => partners),
  };
}

function yamlEdits(context: Context, { asset, column }: ColumnAddress, to: string): TextEdit[] {
  return yamlLocations(context, asset, column).map(({ uri, range }) => {
    const path = context.pathOf(uri);
    const source = context.workspace.text(path) ?? '';
    const lines = new LineIndex(source);
    const span = { start: lines.offsetAt(range.start), end: lines.offsetAt(range.end) };
    const isQuoted = /["']/.test(source.charAt(span.start - 1));
    return { path, span, text: isQuoted || /^[\p{L}_][\p{L}\p{N}_ ]*$/u.test(to) ? to : JSON.stringify(to) };
  });
}

/** Makes the edits in a copy of the workspace, and checks their impact. */
function verify(workspace: Workspace, edits: readonly TextEdit[]): LeftOver[] {
  const files = [...groupBy(edits, ({ path }) => path)].map(
    ([path, own]) => [path, textContent(applyEdits(workspace.text(path) ?? '', own))] as const,
  );
  const edited = workspace.fork(new Map(files), { buffers: true });
  const { findings } = checkImpact(workspace, edited, 'before the rename');
  // What only follows from another finding is mended with it.
  return findings.filter(({ verdict, path }) =>
    verdict === 'rows' || verdict === 'values' ? path.length <= 2 : verdict !== 'blocked' && verdict !== 'shape',
  );
}
