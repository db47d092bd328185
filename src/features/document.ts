import type { Output, StatementLineage } from '../lineage/types';
import type { AssetId } from '../model/asset';
import type { Place } from '../model/evidence';
import type { Location, Range } from '../protocol';
import { keptOn } from '../support/collections';
import { toSource } from '../text/fragment';
import { LineIndex } from '../text/line-index';
import type { Span } from '../text/span';
import { isVirtual, type AnalysedFragment, type FileAnalysis } from '../workspace';
import type { Context } from './context';

/** An analysed file, with the way from offsets to positions. */
export class Document {
  readonly path: string;
  readonly text: string;
  readonly units: readonly Unit[];
  private lineIndex: LineIndex | undefined;

  constructor(
    readonly uri: string,
    readonly analysis: FileAnalysis,
  ) {
    this.path = analysis.path;
    this.text = analysis.text;
    this.units = analysis.fragments.map((fragment) => ({ ...fragment, document: this }));
  }

  get lines(): LineIndex {
    return (this.lineIndex ??= new LineIndex(this.text));
  }

  locate(span: Span): Location {
    return { uri: this.uri, range: rangeOf(this.lines, span) };
  }
}

/** One piece of SQL in a document: all of a plain file, a rendering of a template, or a string in application code. */
export interface Unit extends AnalysedFragment {
  readonly document: Document;
}

const documentFor = keptOn(
  (analysis: FileAnalysis, context: Context) => new Document(context.uriOf(analysis.path), analysis),
);

export function documentAt(context: Context, path: string): Document | undefined {
  const analysis = context.workspace.analysis(path);
  return analysis && documentFor(analysis, context);
}

export function documentOf(context: Context, uri: string): Document | undefined {
  return documentAt(context, context.pathOf(uri));
}

export function rangeOf(lines: LineIndex, { start, end }: Span): Range {
  return { start: lines.positionAt(start), end: lines.positionAt(end) };
}

/** Where a span of a unit's SQL was written. */
export function locate(unit: Unit, span: Span): Location {
  return unit.document.locate(toSource(unit.fragment, span));
}

/** The start of a line. SQL that only a warehouse holds has no location. */
export function locatePlace(context: Context, place: Place | undefined): Location | undefined {
  if (!place || isVirtual(place.file)) return undefined;
  const start = { line: Math.max(0, place.line - 1), character: 0 };
  return { uri: context.uriOf(place.file), range: { start, end: start } };
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/^untitled:/, '');
}

/** The asset that an output fills. A temporary table and the columns of a test's query belong to none. */
export function assetOfOutput(unit: Unit, output: Output): AssetId | undefined {
  if (output.table) return output.table.asset;
  return unit.variant === 'uses' ? undefined : unit.asset;
}

interface PlacedOutput {
  readonly unit: Unit;
  readonly statement: StatementLineage;
  readonly output: Output;
}

/** The document's writes to an asset. */
export function outputsFor(document: Document, asset: AssetId): PlacedOutput[] {
  return document.units.flatMap((unit) =>
    unit.lineage.statements.flatMap((statement) =>
      statement.outputs
        .filter((output) => assetOfOutput(unit, output) === asset)
        .map((output) => ({ unit, statement, output })),
    ),
  );
}
