import { lastBy } from '../../support/collections';
import { isName } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { parseOrderBy } from '../expression/window';
import { closeBracket, commaList, skipGroup, wordsSince } from '../lists';
import { parseIdentifier, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { parseSelectItem } from '../query/select-items';
import type { Expression, Identifier, MatchRecognize, Relation, SelectItem } from '../tree';
import { parseAlias } from './alias';

export function parseMatchRecognize(p: Parser, input: Relation, start: number): MatchRecognize {
  p.next();
  const open = p.token;
  p.expect('(');
  const partitionBy = p.eatAll('partition', 'by') ? commaList(p, parseExpression) : [];
  const orderBy = p.at('order') ? parseOrderBy(p) : [];
  const measures = p.eat('measures') ? commaList(p, parseMeasure) : [];
  const allRows = !p.eatAll('one', 'row', 'per', 'match') && p.eatAll('all', 'rows', 'per', 'match');
  const { index } = p;
  while (!p.at('pattern') && !p.at('define') && !p.at(')') && !p.atTerminator()) p.next();
  const variables = p.expect('pattern') ? parsePatternVariables(p) : [];
  const pattern = wordsSince(p, index);
  if (p.eat('subset')) variables.push(...commaList(p, parseSubset));
  const definitions = p.eat('define') ? commaList(p, () => parseDefinition(p, variables)) : [];
  if (p.eat('options')) skipGroup(p);
  if (open.value === '(') closeBracket(p, open);
  const alias = parseAlias(p);
  const unique = lastBy(variables, ({ key }) => key);
  return {
    kind: 'match',
    input,
    partitionBy,
    orderBy,
    measures,
    allRows,
    variables: unique,
    definitions,
    pattern,
    alias,
    span: p.span(start),
  };
}

function parseMeasure(p: Parser): SelectItem {
  if ((p.at('final') || p.at('running')) && isName(p.peek())) p.next();
  return parseSelectItem(p);
}

function parsePatternVariables(p: Parser): Identifier[] {
  const names: Identifier[] = [];
  const { close } = p.token;
  if (close < 0) p.fail('a pattern in brackets');
  while (p.index <= close) {
    if (isName(p.token) && !p.at('permute')) names.push(takeIdentifier(p));
    else p.next();
  }
  return names;
}

function parseSubset(p: Parser): Identifier {
  const name = parseIdentifier(p);
  p.expect('=');
  skipGroup(p);
  return name;
}

function parseDefinition(p: Parser, variables: Identifier[]): Expression {
  variables.push(parseIdentifier(p, 'a pattern variable'));
  p.expect('as');
  return parseExpression(p);
}
