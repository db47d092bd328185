import { oneLine } from './text';

// Shortens SQL for a card. Nothing here bears on lineage, and the whole text is always in the tooltip.

const TOKEN = /'(?:[^']|'')*'|"[^"]*"|`[^`]*`|--[^\n]*|\/\*[^]*?\*\/|[\w$]+|\s+|[^]/g;

/** A condition's terms, each after the first starting with its AND or OR. */
export function conditionTerms(sql: string): string[] {
  let inBetween = false;
  return splitAtTopLevel(sql, (word) => {
    if (word === 'between') inBetween = true;
    else if (word === 'and' && inBetween) inBetween = false;
    else if (word === 'and' || word === 'or') return 'before';
    return undefined;
  });
}

/** A list's items, each but the last ending with its comma. */
export function listItems(sql: string): string[] {
  return splitAtTopLevel(sql, (word) => (word === ',' ? 'after' : undefined));
}

export function briefSql(sql: string): string {
  return oneLine(briefTokens(sql).join(''));
}

const QUALIFIED = /'(?:[^']|'')*'|(?:(?:\b[A-Za-z_][\w$]*|"[^"]*"|`[^`]*`)\.)+([A-Za-z_][\w$]*|"[^"]*"|`[^`]*`)/g;

/** `o.id = c.order_id` becomes `id = order_id`, but `a.x <> b.x` needs its qualifiers and keeps them. */
export function withoutQualifiers(sql: string): string {
  const names = [...sql.matchAll(QUALIFIED)];
  return sql.replace(QUALIFIED, (whole: string, name: string | undefined) =>
    name === undefined || names.some((other) => other[1] === name && other[0] !== whole) ? whole : name,
  );
}

/** Pairs of columns with one name are listed together, as USING would have them. */
export function briefKeys(keys: readonly string[]): string[] {
  const shared: string[] = [];
  const others: string[] = [];
  for (const key of keys.map(briefSql)) {
    const [left = '', right = left, ...rest] = key.split(' = ').map(withoutQualifiers);
    const isShared = rest.length === 0 && left.toLowerCase() === right.toLowerCase() && /^([\w$]+|"[^"]*")$/.test(left);
    if (isShared) shared.push(left);
    else others.push(withoutQualifiers(key));
  }
  return shared.length > 0 ? [`on ${shared.join(', ')}`, ...others] : others;
}

function splitAtTopLevel(sql: string, cutAt: (word: string) => 'before' | 'after' | undefined): string[] {
  const parts: string[] = [];
  let part = '';
  let depth = 0;
  for (const token of briefTokens(sql)) {
    const word = token.toLowerCase();
    if (word === '(' || word === '[' || word === 'case') depth++;
    if (word === ')' || word === ']' || word === 'end') depth = Math.max(0, depth - 1);
    const cut = depth === 0 ? cutAt(word) : undefined;
    if (cut) parts.push(cut === 'after' ? part.trimEnd() + token : part);
    part = cut === 'after' ? '' : cut === 'before' ? word : part + token;
  }
  return [...parts, part].map(oneLine).filter(Boolean);
}

/** Leaves out comments, and the text of subqueries, which have cards of their own. */
function briefTokens(sql: string): string[] {
  const tokens: string[] = [];
  let skipDepth = 0;
  for (const token of sql.match(TOKEN) ?? []) {
    const isBlank = /^(\s|--|\/\*)/.test(token);
    if (skipDepth > 0) {
      skipDepth += token === '(' ? 1 : token === ')' ? -1 : 0;
      if (skipDepth === 0) tokens.push(token);
    } else if (isBlank) {
      if (tokens.at(-1) !== '(' && tokens.at(-1) !== ' ') tokens.push(' ');
    } else if (tokens.at(-1) === '(' && /^(select|with)$/i.test(token)) {
      tokens.push('subquery');
      skipDepth = 1;
    } else {
      if (token === ')' && tokens.at(-1) === ' ') tokens.pop();
      tokens.push(token);
    }
  }
  return tokens;
}
