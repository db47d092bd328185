import type { Finding } from '../../protocol';
import { spanContains, type Span } from '../../text/span';
import type { Document } from '../document';
import type { TextEdit } from './edits';

/** A place that the user has to look at after a rename. */
export type LeftOver = Pick<Finding, 'verdict' | 'name' | 'file' | 'line' | 'column' | 'span'>;

/** Comments are matched only to pass over them. */
const COMMENT_OR_WORD = /\{#[^]*?#\}|--.*|\/\*[^]*?\*\/|[\p{L}\p{N}_$]+/gu;

/** Where a template has the old name outside the SQL that it became, as in a branch that these vars do not take. */
export function unrenderedUses(document: Document, name: string, edits: readonly TextEdit[]): LeftOver[] {
  const { path, text, units } = document;
  const known = [
    ...units.flatMap(({ fragment }) => fragment.mappings.map(({ source }) => source)),
    ...edits.filter((edit) => edit.path === path).map(({ span }) => span),
  ];
  return [...text.matchAll(COMMENT_OR_WORD)]
    .filter(([word]) => word.toLowerCase() === name.toLowerCase())
    .map(({ 0: word, index }): Span => ({ start: index, end: index + word.length }))
    .filter((span) => !known.some((each) => spanContains(each, span)))
    .map((span) => {
      const line = document.lines.positionAt(span.start).line + 1;
      return { verdict: 'unknown', name: path, file: path, line, column: name, span };
    });
}
