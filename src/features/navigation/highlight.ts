import type { CursorParams } from '../../protocol';
import type { Context } from '../context';
import type { Document } from '../document';
import { subjectAt, type Meaning, type Subject } from '../subject';
import { byPosition, distinctLocations } from './locations';
import {
  addressFamily,
  aliasOccurrences,
  assetOccurrences,
  columnFamily,
  columnOccurrences,
  macroOccurrences,
  relationOccurrences,
  type Occurrence,
} from './occurrences';

/** Where the name under the cursor stands in its own file. */
export function highlights(context: Context, params: CursorParams): Occurrence[] {
  const subject = subjectAt(context, params);
  return subject ? ownOccurrences(context, subject) : [];
}

export function ownOccurrences(context: Context, { document, span, meaning, repeats }: Subject): Occurrence[] {
  const found = [meaning, ...repeats].flatMap((one) => occurrencesOf(context, document, one));
  // A name in YAML stands in no SQL.
  const own = meaning.kind === 'asset' ? [{ ...document.locate(span), declares: false }] : [];
  return distinctLocations([...found, ...own]).sort(byPosition);
}

function occurrencesOf(context: Context, document: Document, meaning: Meaning): Occurrence[] {
  switch (meaning.kind) {
    case 'column': {
      const { unit, reads, defines } = meaning;
      return columnOccurrences(unit, columnFamily(unit, defines ? [defines, ...reads] : reads));
    }
    case 'relation':
      return relationOccurrences(meaning.unit, meaning.scope);
    case 'alias':
      return aliasOccurrences(meaning.unit, meaning.input);
    case 'asset': {
      const { asset, column } = meaning;
      if (column === undefined) return assetOccurrences(document, asset);
      return document.units.flatMap((unit) => columnOccurrences(unit, addressFamily(unit, [{ asset, column }])));
    }
    case 'macro':
      return macroOccurrences(context, document, meaning.call);
    case 'star':
    case 'broken-ref':
      return [];
  }
}
