import { DOUBTFUL, FIRST_ON_LINE, type Token } from './token';

const MOST_REPAIRS = 8;

/** Pairs the brackets of the last statement, which starts at an index. Takes out any `)` too many, and returns those. */
export function pairBrackets(tokens: Token[], from: number): Token[] {
  const strays: Token[] = [];
  for (let surplus = pair(tokens, from); surplus >= 0 && strays.length < MOST_REPAIRS; surplus = pair(tokens, from)) {
    strays.push(...tokens.splice(likeliestStray(tokens, from, surplus), 1));
  }
  return strays;
}

/** Returns the index of the first `)` that closes nothing, or -1. */
function pair(tokens: readonly Token[], from: number): number {
  const open: Token[] = [];
  let surplus = -1;
  for (let index = from; index < tokens.length; index++) {
    const token = tokens[index];
    if (token?.kind !== 'symbol' || token.value === ',' || token.value === '.') continue;
    const { value } = token;
    if (value === '(' || value === '[' || value === '{') {
      token.close = -1;
      open.push(token);
    } else if (value === ')' || value === ']' || value === '}') {
      const opener = open.pop();
      if (opener?.value === (value === ')' ? '(' : value === ']' ? '[' : '{')) opener.close = index;
      else if (opener) open.push(opener);
      else if (value === ')' && surplus < 0) surplus = index;
    }
  }
  const [unclosed] = open;
  if (unclosed) for (const token of tokens.slice(tokens.indexOf(unclosed, from))) token.flags |= DOUBTFUL;
  return surplus;
}

/** A bracket that ends its line is usually closed at the start of one. Where it is not, it was likely closed too soon. */
function likeliestStray(tokens: readonly Token[], from: number, surplus: number): number {
  const startsLine = (index: number): boolean => ((tokens[index]?.flags ?? 0) & FIRST_ON_LINE) !== 0;
  if (!startsLine(surplus)) return surplus;
  for (let index = surplus - 1; index >= from; index--) {
    const token = tokens[index];
    if (token?.value === '(' && token.close >= 0 && startsLine(index + 1) && !startsLine(token.close))
      return token.close;
  }
  return surplus;
}
