import { atBareAlias, startsCte, startsQuery } from '../boundaries';
import { parseType } from '../data-type';
import { bracketList } from '../lists';
import { parseAliasName, parseIdentifier, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { OPAQUE } from '../tokens/token';
import type { Alias, Identifier } from '../tree';

export function parseAlias(p: Parser): Alias | undefined {
  const { start } = p.token;
  let name: Identifier | undefined;
  if (p.at('as')) {
    if (p.peek().value === 'set' && p.peek(3).value === '=') return void p.next();
    if (startsQuery(p, 1) && p.peek().value !== 'values' && p.peek().value !== 'table') return undefined;
    p.next();
    name = p.at('(') ? undefined : parseAliasName(p);
  } else if (atBareAlias(p) && !startsCte(p)) name = takeIdentifier(p);
  else if (!p.grammar.looseKeywords || p.previous.value !== ')' || !atColumnList(p)) return undefined;
  return { name, columns: atColumnList(p) ? bracketList(p, parseAliasColumn) : undefined, span: p.span(start) };
}

/** A hole that a join's condition follows can only be the alias. */
export function parseHiddenAlias(p: Parser): Alias | undefined {
  if (!(p.token.flags & OPAQUE) || p.atLineStart() || (p.peek().value !== 'on' && p.peek().value !== 'using'))
    return undefined;
  const name = takeIdentifier(p);
  return { name, span: name.span };
}

function atColumnList(p: Parser): boolean {
  return p.at('(') && !startsQuery(p) && !atTableHint(p) && p.peek(2).value !== '=>';
}

/** T-SQL's old `t (NOLOCK)`, without WITH. */
export function atTableHint(p: Parser): boolean {
  return (
    p.at('(') &&
    /^(?:nolock|readuncommitted|readpast|updlock|tablockx?|rowlock|holdlock|noexpand|xlock|paglock)$/.test(
      p.peek().value,
    )
  );
}

function parseAliasColumn(p: Parser): Identifier {
  const name = p.atKind('string') ? takeIdentifier(p) : parseIdentifier(p, 'a column name');
  if (p.atKind('word')) parseType(p);
  if (p.eat('collate')) p.next();
  return name;
}
