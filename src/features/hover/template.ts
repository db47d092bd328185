import type { MacroCall, NodeReference } from '../../dbt';
import type { Location } from '../../protocol';
import { clip, shortList, shownCount } from '../../support/words';
import { toGenerated } from '../../text/fragment';
import { LineIndex } from '../../text/line-index';
import { spanContains, spanLength, textOf, type Span } from '../../text/span';
import type { Context } from '../context';
import { fileName, rangeOf, type Document, type Unit } from '../document';
import { bold, code, dotted, link, plain, sqlBlock } from '../markdown';
import { allScopes } from '../sql/columns';
import { sqlOf } from '../sql/text';
import { doubtsSection, section } from './parts';

const MAX_OUTPUT_LINES = 8;

/** A macro's signature and place, and what this call of it became. */
export function macroHover(context: Context, document: Document, call: MacroCall): (string | undefined)[] {
  const definition = macroDefinition(context, call);
  const [unit, output] = outputOf(document, call.span) ?? [];
  const columns = unit && output ? columnsMade(unit, output) : [];
  const holes = unit?.fragment.holes.filter(
    ({ source }) => spanContains(source, call.span) || spanContains(call.span, source),
  );
  const where = definition && `${fileName(definition.file)}:${definition.location.range.start.line + 1}`;
  return [
    dotted([
      `${bold(call.name)}${definition?.parameters ? code(`(${clip(definition.parameters, 120)})`) : ''}`,
      where ? `macro in ${link(plain(where), definition.location)}` : 'built-in macro',
    ]),
    unit && output && sqlBlock(shortOutput(sqlOf(unit, output))),
    section('Makes', columns.length > 0 ? [shortList(columns.map(code), 10)] : []),
    doubtsSection([...new Set(holes?.map(({ reason, remedy }) => [reason, remedy].join(' ').trim()))]),
  ];
}

export function macroDefinition(
  context: Context,
  { definition }: MacroCall,
): { readonly file: string; readonly location: Location; readonly parameters: string | undefined } | undefined {
  const text = definition && context.workspace.dbt.readText(definition.file);
  if (!definition || text === undefined) return undefined;
  const { file, span } = definition;
  const header = text.slice(span.end, text.indexOf('%}', span.end));
  return {
    file,
    location: { uri: context.uriOf(file), range: rangeOf(new LineIndex(text), span) },
    parameters: /\(([^]*)\)/.exec(header)?.[1]?.trim(),
  };
}

function outputOf(document: Document, call: Span): readonly [Unit, Span] | undefined {
  for (const unit of document.units) {
    const output = toGenerated(unit.fragment, call.start).find((span) => spanLength(span) > 0);
    if (output && textOf(unit.fragment.sql, output).trim()) return [unit, output];
  }
  return undefined;
}

function columnsMade(unit: Unit, output: Span): string[] {
  const overlaps = ({ start, end }: Span): boolean => start < output.end && output.start < end;
  const made = allScopes(unit.lineage)
    .filter(({ kind }) => kind === 'select')
    .flatMap(({ columns }) => columns.filter(({ span, wildcard }) => !wildcard && overlaps(span)));
  return [...new Set(made.flatMap(({ name }) => name ?? []))];
}

function shortOutput(sql: string): string {
  const lines = sql
    .split(/\r\n?|\n/)
    .map((line) => clip(line.trim(), 160))
    .filter(Boolean);
  const shown = shownCount(lines.length, MAX_OUTPUT_LINES);
  return [
    ...lines.slice(0, shown),
    ...(shown < lines.length ? [`-- and ${lines.length - shown} more lines`] : []),
  ].join('\n');
}

const FAILURES: Readonly<Record<NonNullable<NodeReference['failure']>, string>> = {
  missing: 'Nothing in this project or its packages has this name.',
  disabled: 'It is disabled, so dbt cannot build what reads it.',
  unavailable:
    'Its package or project is not at hand, so its columns are not known. Run dbt deps, or open that project too.',
};

export function brokenRefHover({ names, kind, failure }: NodeReference): string[] {
  return [dotted([bold(names.join('.')), kind]), FAILURES[failure ?? 'missing']];
}
