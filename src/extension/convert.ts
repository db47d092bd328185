import { Position, Range, Uri } from 'vscode';
import type * as protocol from '../protocol';

export function toRange({ start, end }: protocol.Range): Range {
  return new Range(toPosition(start), toPosition(end));
}

function toPosition({ line, character }: protocol.Position): Position {
  return new Position(line, character);
}

export function fromPosition({ line, character }: Position): protocol.Position {
  return { line, character };
}

/** Two spellings of one address may differ in their escapes and in a drive letter's case. */
export function isSameUri(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && (a === b || Uri.parse(a).toString() === Uri.parse(b).toString());
}
