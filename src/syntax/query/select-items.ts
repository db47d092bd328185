import { atBareAlias, atClause, atLabel, atStatementEnd, isName, startsCte } from '../boundaries';
import { parseAbove, parseExpression } from '../expression/expression';
import { operation } from '../expression/nodes';
import { parseAliasName, parseNameList, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { CONTEXTUAL, FIRST_ON_LINE, MEANINGFUL, OPAQUE, RESERVED, TERMINATOR, UNCLOSED } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Expression, Identifier, SelectItem } from '../tree';

const STARTS_VALUE = wordSet('case not null');
const COMPOUND_ASSIGNMENTS = wordSet('= += -= *= /= %= &= |= ^=');

export function parseSelectItems(p: Parser): SelectItem[] {
  const items: SelectItem[] = [];
  for (let before = -1; p.index > before;) {
    before = p.index;
    items.push(parseSelectItem(p));
    if (!continuesItems(p)) break;
  }
  return items;
}

/** Moves to the next item, if there is one. What is broken costs the rest of its item or line. */
function continuesItems(p: Parser): boolean {
  if (p.eat(',')) {
    if (p.token.kind === 'word' && !(p.token.flags & MEANINGFUL) && p.peek(2).value !== '(') return true;
    while (p.at(',')) {
      p.fail('an expression');
      p.next();
    }
    const mayTrail = p.grammar.trailingCommas !== 'never' || (p.peek(-2).flags & OPAQUE) !== 0;
    return !(mayTrail && endsItems(p) && !p.at('end'));
  }
  if (p.at('from')) return false;
  if (p.token.flags & OPAQUE) return p.peek().value !== 'select';
  if (endsItems(p) || (p.token.flags & CONTEXTUAL && !atBareAlias(p))) return false;
  if (p.previous.flags & OPAQUE && !p.at('as')) return true;
  if (p.token.flags & RESERVED && !STARTS_VALUE.has(p.token.value) && !p.at('as')) return false;
  if (p.grammar.batches && p.atLineStart() && (p.at('(') || atLabel(p))) return false;
  p.fail("',' or FROM");
  while (!p.atLineStart() && !p.at(',') && !endsItems(p)) p.skip();
  return p.eat(',') || !endsItems(p);
}

export function endsItems(p: Parser): boolean {
  return p.at(')') || atClause(p) || atStatementEnd(p) || startsCte(p);
}

export function parseSelectItem(p: Parser): SelectItem {
  const { start } = p.token;
  let alias = parseLeadingAlias(p);
  let expression = parseAbove(p, 0);
  if (p.token.value === ',') return { expression, alias, aliases: undefined, span: p.span(start) };
  // In `a {{ suffix }} AS b`, the hole is part of the value.
  if (p.atKind('hole') && p.peek().value === 'as' && !p.atLineStart())
    expression = operation(p, 'unknown', [expression, parseExpression(p)], start);
  let aliases: Identifier[] | undefined;
  if (p.eat('as')) {
    if (p.at('(')) aliases = parseNameList(p);
    else alias = parseAliasName(p);
  } else if (!p.at(',') && atItemAlias(p, expression)) alias = takeIdentifier(p);
  return { expression, alias, aliases, span: p.span(start) };
}

/** T-SQL's `alias = value` and `@variable = value`, and DuckDB's `alias: value`. */
function parseLeadingAlias(p: Parser): Identifier | undefined {
  const { equalsAliases, colonAliases } = p.grammar;
  if (!equalsAliases && !colonAliases) return undefined;
  const mark = p.peek().value;
  const isAssignment = equalsAliases && p.atKind('parameter') && COMPOUND_ASSIGNMENTS.has(mark);
  if (!isAssignment && (mark !== (equalsAliases ? '=' : ':') || !(isName(p.token) || p.atKind('string'))))
    return undefined;
  const alias = takeIdentifier(p);
  p.next();
  return alias;
}

export function assignsVariable({ alias }: SelectItem): boolean {
  return alias?.dynamic === true && alias.text.startsWith('@');
}

function atItemAlias(p: Parser, expression: Expression): boolean {
  if (expression.kind === 'star' || p.previous.flags & UNCLOSED) return false;
  if (p.atKind('string')) return p.grammar.stringAliases;
  if (!atBareAlias(p)) return false;
  const next = p.peek();
  // A name that goes on is the next item, after a missing comma.
  if (next.value === '.' || (next.value === '(' && p.touches(1))) return false;
  if (expression.kind !== 'hole' && expression.kind !== 'missing') return !(p.atLineStart() && next.value === 'as');
  const isLast = next.value === ',' || next.value === 'from' || next.value === ')' || (next.flags & TERMINATOR) !== 0;
  return isLast && !(p.token.flags & FIRST_ON_LINE);
}
