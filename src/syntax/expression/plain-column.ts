import { takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { MEANINGFUL, POSTFIX, type Token } from '../tokens/token';
import type { ColumnExpression } from '../tree';

/** `name` or `table.name`, which most expressions are, without the many checks that any other needs. */
export function parsePlainColumn(p: Parser): ColumnExpression | undefined {
  const { token } = p;
  if (token.kind !== 'word' || token.flags & MEANINGFUL) return undefined;
  const next = p.peek();
  if (endsName(next)) {
    const name = takeIdentifier(p);
    return { kind: 'column', name: [name], span: name.span };
  }
  if (next.value !== '.') return undefined;
  const last = p.peek(2);
  if (last.kind !== 'word' || last.start !== next.end || !endsName(p.peek(3))) return undefined;
  const qualifier = takeIdentifier(p);
  p.next();
  return { kind: 'column', name: [qualifier, takeIdentifier(p)], span: p.span(token.start) };
}

function endsName({ flags, value }: Token): boolean {
  return (flags & POSTFIX) === 0 && value !== '!' && value !== '..';
}
