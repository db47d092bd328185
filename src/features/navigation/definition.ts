import { nodeEntry, nodeSpan } from '../../dbt';
import type { Column, Scope } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import type { CursorParams, Location } from '../../protocol';
import { reach } from '../../support/collections';
import { LineIndex } from '../../text/line-index';
import { isVirtual } from '../../workspace';
import { addressKey, columnOf, writerFiles, writtenColumns, type ColumnAddress } from '../assets';
import type { Context } from '../context';
import { documentAt, locate, locatePlace, outputsFor, rangeOf, type Unit } from '../document';
import { macroDefinition } from '../hover/template';
import { subjectAt, type Meaning } from '../subject';
import { distinctLocations } from './locations';
import { yamlLocations } from './yaml';

export function definition(context: Context, params: CursorParams): Location[] {
  const subject = subjectAt(context, params);
  if (!subject) return [];
  const meanings = [subject.meaning, ...subject.repeats];
  return distinctLocations(meanings.flatMap((meaning) => definitionsOf(context, meaning)));
}

export function definitionsOf(context: Context, meaning: Meaning): Location[] {
  switch (meaning.kind) {
    case 'column': {
      const { unit, reads, defines } = meaning;
      return columnDefinitions(context, unit, reads.length > 0 || !defines ? reads : [defines], new Set());
    }
    case 'star': {
      const scopes = new Set(meaning.reference.bindings.map(({ column }) => column.scope));
      return [...scopes].flatMap((scope) => scopeDefinitions(context, meaning.unit, scope));
    }
    case 'relation':
      return scopeDefinitions(context, meaning.unit, meaning.scope);
    case 'alias':
      return [locate(meaning.unit, meaning.input.alias?.span ?? meaning.input.span)];
    case 'asset': {
      const { asset, column } = meaning;
      return column === undefined
        ? assetDefinitions(context, asset)
        : addressDefinitions(context, { asset, column }, new Set());
    }
    case 'macro': {
      const found = macroDefinition(context, meaning.call);
      return found ? [found.location] : [];
    }
    case 'broken-ref':
      return [];
  }
}

/** The nearest place where each column's name is written. Stars are passed through, into other files if need be. */
function columnDefinitions(context: Context, unit: Unit, columns: readonly Column[], seen: Set<string>): Location[] {
  const isNamed = (column: Column): boolean => column.nameSpan !== undefined && column.scope.kind !== 'unresolved';
  const isComputed = ({ expression }: Column): boolean => expression !== undefined && expression.kind !== 'star';
  const copied = (column: Column): Column[] =>
    column.sources.filter(({ role }) => role === 'identity').map((edge) => edge.column);
  const ends = (column: Column): boolean => isNamed(column) || isComputed(column) || copied(column).length === 0;
  return [...reach(columns, (column) => (ends(column) ? [] : copied(column)))].filter(ends).flatMap((column) => {
    const { scope, name, nameSpan, span } = column;
    if (scope.kind === 'unresolved') return [];
    if (scope.kind !== 'table' && (scope.kind !== 'target' || isNamed(column))) return [locate(unit, nameSpan ?? span)];
    const asset = scope.table?.asset;
    return asset === undefined || name === null ? [] : addressDefinitions(context, { asset, column: name }, seen);
  });
}

// A table that many scripts fill is defined where it is created; its first few writers stand in when it never is.
const MAX_FILES = 5;

function addressDefinitions(context: Context, address: ColumnAddress, seen: Set<string>): Location[] {
  if (seen.has(addressKey(address))) return [];
  seen.add(addressKey(address));
  const asset = context.graph().asset(address.asset);
  const place = columnOf(asset, address.column)?.place;
  const files = place ? [place.file] : writerFiles(context.graph(), address.asset).slice(0, MAX_FILES);
  const written = files
    .filter((path) => !isVirtual(path))
    .flatMap((path) => writtenColumns(context, path, address).slice(0, 1))
    .flatMap(({ unit, column }) =>
      column.wildcard ? behindWildcard(context, address, seen) : columnDefinitions(context, unit, [column], seen),
    );
  if (written.length > 0) return written;
  const declared = yamlLocations(context, address.asset, address.column);
  if (declared.length > 0) return declared.slice(0, 1);
  const location = locatePlace(context, place);
  return location ? [location] : assetDefinitions(context, address.asset);
}

function behindWildcard(context: Context, { asset, column }: ColumnAddress, seen: Set<string>): Location[] {
  return context
    .graph()
    .columnUpstream(asset, column)
    .flatMap((link) =>
      link.column === null ? [] : addressDefinitions(context, { ...link, column: link.column }, seen),
    );
}

function scopeDefinitions(context: Context, unit: Unit, scope: Scope): Location[] {
  const { table } = scope;
  if (!table) return [locate(unit, scope.nameSpan ?? scope.span)];
  const creation = unit.lineage.statements
    .flatMap(({ outputs }) => outputs)
    .findLast(
      (output) =>
        output.table === table && output.operation === 'create' && output.scope.span.start <= scope.span.start,
    );
  if (creation) return [locate(unit, creation.scope.nameSpan ?? creation.scope.span)];
  return table.asset === undefined ? [] : assetDefinitions(context, table.asset);
}

function assetDefinitions(context: Context, id: AssetId): Location[] {
  const { workspace } = context;
  const node = workspace.dbtNode(id);
  const entry = node && nodeEntry(workspace.dbt, node.root, node.id);
  if (node && entry) {
    const span = nodeSpan(workspace.dbt, node.root, node.id);
    const lines = new LineIndex(span.end > 0 ? (workspace.dbt.readText(entry.file) ?? '') : '');
    return [{ uri: context.uriOf(entry.file), range: rangeOf(lines, span) }];
  }
  const place = context.graph().asset(id)?.place;
  const location = locatePlace(context, place);
  if (!place || !location) return [];
  const document = documentAt(context, place.file);
  const outputs = document ? outputsFor(document, id) : [];
  const { unit, output } = outputs.find((one) => one.output.operation === 'create') ?? outputs[0] ?? {};
  return [unit && output?.scope.nameSpan ? locate(unit, output.scope.nameSpan) : location];
}
