import { intern, lowerCase, upperCase } from '../support/intern';
import type { Dialect } from './dialect';

/** Spelling plus quoting gives a key, the only form in which names are compared. */
export function foldName(dialect: Dialect, text: string, quoted: boolean): string {
  const folding = quoted ? dialect.identifiers.quoted : dialect.identifiers.bare;
  if (folding === 'keep') return intern(text);
  return folding === 'upper' ? upperCase(text) : lowerCase(text);
}
