import { yamlMentions, type MacroCall, type NodeReference } from '../dbt';
import type { Column, Input, Reference, Scope } from '../lineage/types';
import type { AssetId } from '../model/asset';
import type { CursorParams } from '../protocol';
import { toGenerated, toSource } from '../text/fragment';
import { spanContains, spanLength, spanTouches, type Span } from '../text/span';
import type { Context } from './context';
import { documentOf, type Document, type Unit } from './document';
import { macroMentions, unreachedRefAt } from './template-calls';

/** What a name means. */
export type Meaning =
  | ColumnMeaning
  | { readonly kind: 'star'; readonly unit: Unit; readonly reference: Extract<Reference, { kind: 'star' }> }
  | { readonly kind: 'relation'; readonly unit: Unit; readonly scope: Scope }
  | { readonly kind: 'alias'; readonly unit: Unit; readonly input: Input }
  /** A `ref`, a `source`, or a name in dbt's YAML. */
  | { readonly kind: 'asset'; readonly asset: AssetId; readonly column?: string }
  | { readonly kind: 'broken-ref'; readonly reference: NodeReference }
  | { readonly kind: 'macro'; readonly call: MacroCall };

export interface ColumnMeaning {
  readonly kind: 'column';
  readonly unit: Unit;
  /** The query in which the name stands. */
  readonly scope: Scope;
  /** The columns that it reads: one, or for USING one a side. Empty for an alias or a definition. */
  readonly reads: readonly Column[];
  /** The column that it names. A bare select item both reads and names one. */
  readonly defines: Column | undefined;
  /** In the unit's SQL. */
  readonly span: Span;
  readonly path?: string;
}

/** The name under a cursor. */
export interface Subject {
  readonly document: Document;
  /** In the document. */
  readonly span: Span;
  readonly meaning: Meaning;
  /** What the same text means in the other turns of a template's loop. */
  readonly repeats: readonly Meaning[];
}

interface Found {
  readonly span: Span;
  readonly meaning: Meaning;
}

export function subjectAt(context: Context, { uri, position }: CursorParams): Subject | undefined {
  const document = documentOf(context, uri);
  if (!document) return undefined;
  const offset = document.lines.offsetAt(position);
  const [first, ...rest] =
    yamlNamesAt(context, document, offset) ??
    firstFound(document, (unit) => writtenNamesAt(unit, offset)) ??
    templateNamesAt(context, document, offset) ??
    [];
  return first && { document, ...first, repeats: rest.map(({ meaning }) => meaning) };
}

function firstFound(document: Document, find: (unit: Unit) => Found[]): Found[] | undefined {
  for (const unit of document.units) {
    const found = find(unit);
    if (found.length > 0) return found;
  }
  return undefined;
}

function yamlNamesAt(context: Context, { analysis, path }: Document, offset: number): Found[] | undefined {
  if (analysis.dbtRoot === undefined || !/\.ya?ml$/i.test(path)) return undefined;
  const mention = yamlMentions(context.workspace.dbt, analysis.dbtRoot, path).find(({ span }) =>
    spanTouches(span, offset),
  );
  return mention && [{ span: mention.span, meaning: { kind: 'asset', asset: mention.node, column: mention.column } }];
}

// A loop of a thousand turns need not be searched a thousand times to describe it.
const MAX_TURNS = 50;

/** Names that stand in the SQL as they were written. */
function writtenNamesAt(unit: Unit, offset: number): Found[] {
  return toGenerated(unit.fragment, offset)
    .filter((span) => spanLength(span) === 0)
    .slice(0, MAX_TURNS)
    .flatMap(({ start }) => {
      // Between two names, the one that starts at the cursor wins.
      const found = nameWhere(unit, { start, end: start + 1 }) ?? nameWhere(unit, { start, end: start });
      return found ? [inDocument(unit, found)] : [];
    })
    .filter(({ span }) => spanTouches(span, offset) && !isTemplateEdge(unit.document.text, span, offset));
}

/** Verbatim text ends where `{{` starts, and the name that the expression made is not written there. */
function isTemplateEdge(text: string, span: Span, offset: number): boolean {
  return offset === span.start && text.startsWith('{{', offset);
}

/** A call of `ref`, `source` or a macro, a column in a macro's arguments, or a name that an expression made. */
function templateNamesAt(context: Context, document: Document, offset: number): Found[] | undefined {
  const call = callAt(context, document, offset);
  if (call && call.meaning.kind !== 'macro') return [call];
  if (call) return firstFound(document, (unit) => argumentColumnsAt(unit, offset)) ?? [call];
  return firstFound(document, (unit) =>
    madeSpans(unit, offset).flatMap((made) => {
      const found = nameWhere(unit, made);
      return found ? [inDocument(unit, found)] : [];
    }),
  );
}

function madeSpans(unit: Unit, offset: number): Span[] {
  return toGenerated(unit.fragment, offset)
    .filter((span) => spanLength(span) > 0)
    .slice(0, MAX_TURNS);
}

function callAt(context: Context, document: Document, offset: number): Found | undefined {
  let best: Found | undefined;
  const offer = (span: Span, meaning: Meaning): void => {
    if (spanTouches(span, offset) && (!best || spanLength(span) < spanLength(best.span))) best = { span, meaning };
  };
  // Macros first: a ref inside a macro has the span of that macro's call.
  for (const call of macroMentions(context, document)) offer(call.span, { kind: 'macro', call });
  for (const { rendering } of document.analysis.nodes) {
    for (const reference of rendering.references) {
      const { span, disabledNode } = reference;
      const node = reference.node ?? disabledNode;
      if (spanLength(span) > 0)
        offer(span, node ? { kind: 'asset', asset: node.id } : { kind: 'broken-ref', reference });
    }
  }
  const unreached = best && best.meaning.kind !== 'macro' ? undefined : unreachedRefAt(context, document, offset);
  if (unreached) offer(unreached.span, { kind: 'asset', asset: unreached.asset });
  return best;
}

/** The `amount` of `{{ cents_to_dollars('amount') }}`, when the macro's output reads a column of that name. */
function argumentColumnsAt(unit: Unit, offset: number): Found[] {
  const { text } = unit.document;
  const before = /[\p{L}\p{N}_$]*$/u.exec(text.slice(Math.max(0, offset - 256), offset))?.[0] ?? '';
  const after = /^[\p{L}\p{N}_$]*/u.exec(text.slice(offset, offset + 256))?.[0] ?? '';
  const span = { start: offset - before.length, end: offset + after.length };
  const word = (before + after).toLowerCase();
  if (!word || /^\s*[(=](?!=)/.test(text.slice(span.end, span.end + 8))) return [];
  const made = madeSpans(unit, offset);
  const reference = unit.lineage.references.find(
    (candidate) =>
      candidate.kind === 'column' &&
      candidate.bindings[0]?.column.name?.toLowerCase() === word &&
      made.some((output) => spanContains(output, candidate.span)),
  );
  return reference ? [{ span, meaning: meaningOf(unit, reference) }] : [];
}

function inDocument(unit: Unit, { span, meaning }: Found): Found {
  return { span: toSource(unit.fragment, span), meaning };
}

/** The narrowest name that holds a range of the SQL. */
function nameWhere(unit: Unit, range: Span): Found | undefined {
  let reference: Reference | undefined;
  for (const candidate of unit.lineage.references) {
    if (!holds(candidate.span, range)) continue;
    if (!reference || spanLength(candidate.span) < spanLength(reference.span)) reference = candidate;
  }
  return reference ? { span: reference.span, meaning: meaningOf(unit, reference) } : definitionWhere(unit, range);
}

function holds(span: Span | undefined, range: Span): span is Span {
  return span !== undefined && span.end > span.start && spanContains(span, range);
}

function meaningOf(unit: Unit, reference: Reference): Meaning {
  switch (reference.kind) {
    case 'column': {
      const { scope, span, bindings, path } = reference;
      const defines = scope.columns.find(({ nameSpan }) => nameSpan?.start === span.start);
      return { kind: 'column', unit, scope, span, path, defines, reads: bindings.map(({ column }) => column) };
    }
    case 'star':
      return { kind: 'star', unit, reference };
    case 'relation':
      return { kind: 'relation', unit, scope: reference.target };
    case 'qualifier':
      return reference.input.alias
        ? { kind: 'alias', unit, input: reference.input }
        : { kind: 'relation', unit, scope: reference.input.scope };
  }
}

function definitionWhere(unit: Unit, range: Span): Found | undefined {
  let named: Column | undefined;
  for (const statement of unit.lineage.statements) {
    for (const scope of statement.scopes) {
      const input = scope.inputs.find(({ alias }) => holds(alias?.span, range));
      if (input?.alias) return { span: input.alias.span, meaning: { kind: 'alias', unit, input } };
      if (holds(scope.nameSpan, range)) return { span: scope.nameSpan, meaning: { kind: 'relation', unit, scope } };
      const column = scope.columns.find(({ nameSpan }) => holds(nameSpan, range));
      // A union or a target takes its names from a select, whose column is the one that was written here.
      if (column && (!named || (column.expression && !named.expression))) named = column;
    }
  }
  if (!named?.nameSpan) return undefined;
  const { scope, nameSpan: span } = named;
  return { span, meaning: { kind: 'column', unit, scope, span, reads: [], defines: named } };
}
