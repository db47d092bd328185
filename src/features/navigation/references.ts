import { projectInfo, type MacroCall } from '../../dbt';
import { columnKey, type AssetId } from '../../model/asset';
import type { CursorParams, Location } from '../../protocol';
import { groupBy } from '../../support/collections';
import { isVirtual } from '../../workspace';
import { addressKey, addressOf, inPipeline, writerFiles, writtenColumns, type ColumnAddress } from '../assets';
import type { Context } from '../context';
import { documentAt, type Document } from '../document';
import { subjectAt, type Meaning } from '../subject';
import { definitionsOf } from './definition';
import { ownOccurrences } from './highlight';
import { byPosition, distinctLocations } from './locations';
import {
  addressFamily,
  assetOccurrences,
  columnFamily,
  columnOccurrences,
  macroOccurrences,
  type Occurrence,
} from './occurrences';
import { yamlLocations } from './yaml';

interface ReferenceParams extends CursorParams {
  readonly includeDeclaration?: boolean;
}

/** Every place where the name under the cursor is written, in any file. */
export function references(context: Context, params: ReferenceParams): Location[] {
  const subject = subjectAt(context, params);
  if (!subject) return [];
  const { document, meaning } = subject;
  const found = distinctLocations([
    ...ownOccurrences(context, subject),
    ...otherOccurrences(context, document, meaning),
  ]);
  return found
    .filter(({ declares }) => params.includeDeclaration !== false || !declares)
    .map(({ uri, range }) => ({ uri, range }))
    .sort(byPosition);
}

function otherOccurrences(context: Context, document: Document, meaning: Meaning): Occurrence[] {
  const declarations = (): Occurrence[] =>
    definitionsOf(context, meaning).map((location) => ({ ...location, declares: true }));
  if (meaning.kind === 'column') {
    const { unit, reads, defines } = meaning;
    const family = columnFamily(unit, defines ? [defines, ...reads] : reads);
    return ofColumns(
      context,
      [...family].flatMap((column) => addressOf(unit, column) ?? []),
    );
  }
  if (meaning.kind === 'asset' && meaning.column !== undefined)
    return ofColumns(context, [{ asset: meaning.asset, column: meaning.column }]);
  if (meaning.kind === 'macro') return [...ofMacro(context, document, meaning.call), ...declarations()];
  const asset =
    meaning.kind === 'asset' ? meaning.asset : meaning.kind === 'relation' ? meaning.scope.table?.asset : undefined;
  return asset === undefined ? [] : [...ofAsset(context, asset), ...declarations()];
}

function ofColumns(context: Context, starts: readonly ColumnAddress[]): Occurrence[] {
  const graph = context.graph();
  const addresses = new Map(starts.map((start) => [addressKey(start), start]));
  const declared = [...addresses.values()].flatMap((address) => whereWritten(context, address));
  const visits: { readonly path: string; readonly address: ColumnAddress }[] = [];
  // The name lives on wherever the column is copied under it.
  for (const address of addresses.values()) {
    for (const { asset, column, role, flow } of graph.columnDownstream(address.asset, address.column)) {
      if (flow.evidence.place) visits.push({ path: flow.evidence.place.file, address });
      const keepsName = role === 'identity' && column !== null && columnKey(column) === columnKey(address.column);
      if (keepsName && inPipeline(graph, asset)) addresses.set(addressKey({ asset, column }), { asset, column });
    }
  }
  const used = [...groupBy(visits, ({ path }) => path)].flatMap(([path, own]) =>
    (readable(context, path)?.units ?? []).flatMap((unit) => {
      return columnOccurrences(
        unit,
        addressFamily(
          unit,
          own.map(({ address }) => address),
        ),
      );
    }),
  );
  const documented = [...addresses.values()].flatMap(({ asset, column }) => yamlLocations(context, asset, column));
  return [...declared, ...used, ...documented.map((location) => ({ ...location, declares: false }))];
}

function whereWritten(context: Context, address: ColumnAddress): Occurrence[] {
  const written = writerFiles(context.graph(), address.asset)
    .filter((path) => !isVirtual(path))
    .flatMap((path) => writtenColumns(context, path, address))
    .filter(({ column }) => !column.wildcard);
  return [...groupBy(written, ({ unit }) => unit)].flatMap(([unit, own]) =>
    columnOccurrences(
      unit,
      columnFamily(
        unit,
        own.map(({ column }) => column),
      ),
    ),
  );
}

function ofAsset(context: Context, asset: AssetId): Occurrence[] {
  const graph = context.graph();
  const flows = [...graph.readers(asset), ...graph.writers(asset)].filter(
    ({ target }) => !isYamlCheck(context, target),
  );
  const paths = new Set(flows.flatMap(({ evidence }) => evidence.place?.file ?? []));
  const used = [...paths].flatMap((path) => {
    const document = readable(context, path);
    return document ? assetOccurrences(document, asset) : [];
  });
  return [...used, ...yamlLocations(context, asset).map((location) => ({ ...location, declares: false }))];
}

/** A test or column entry under a model in YAML reads that model without naming it. */
function isYamlCheck(context: Context, id: AssetId): boolean {
  const graph = context.graph();
  return (
    !inPipeline(graph, id) && graph.upstream(id).length < 2 && /\.ya?ml$/i.test(graph.asset(id)?.place?.file ?? '')
  );
}

function readable(context: Context, path: string): Document | undefined {
  return isVirtual(path) ? undefined : documentAt(context, path);
}

function ofMacro(context: Context, document: Document, call: MacroCall): Occurrence[] {
  const { dbt } = context.workspace;
  const root = document.analysis.dbtRoot;
  const name = call.name.slice(call.name.lastIndexOf('.') + 1);
  const folders = root === undefined ? [] : projectInfo(dbt, root).folders;
  return [...new Set(folders.flatMap((folder) => dbt.listFiles(folder)))]
    .filter((path) => /\.sql$/i.test(path) && dbt.readText(path)?.includes(name))
    .flatMap((path) => {
      const other = documentAt(context, path);
      return other ? macroOccurrences(context, other, call) : [];
    });
}
