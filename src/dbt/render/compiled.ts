import type { Fragment } from '../../text/fragment';
import { replaceHoles } from '../../text/fragment';
import { CTE_PREFIX } from '../context/relation';
import type { DbtHost } from '../host';
import type { NodeReference, Rendering } from '../types';
import { renderNode } from './render';

const LEADING = /^((?:\s|--.*|\/\*[^]*?\*\/)*)(with\b(?:\s+recursive\b)?)?/i;

/** The SQL that `dbt compile --full-refresh` writes. Each hole is a comment that gives its reason. */
export function compiledSql(host: DbtHost, root: string, id: string): string | undefined {
  const rendering = renderNode(host, root, id, 'compile');
  const sql = sqlOf(rendering);
  if (sql === undefined) return undefined;
  const ctes = ephemeralCtes(host, rendering).join(', ');
  if (ctes === '') return sql;
  const [opening = '', comments = '', keyword] = LEADING.exec(sql) ?? [];
  return keyword
    ? `${opening} ${ctes}, ${sql.slice(opening.length).trimStart()}`
    : `with ${ctes} ${comments}${sql.slice(opening.length)}`;
}

/** Each ephemeral model after those that it needs. */
function ephemeralCtes(host: DbtHost, rendering: Rendering): string[] {
  const ctes: string[] = [];
  const seen = new Set<string>();
  const pending: (NodeReference | string)[] = rendering.references.toReversed();
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'string') ctes.push(next);
    else if (next.node && next.text.startsWith(CTE_PREFIX) && !seen.has(next.text)) {
      seen.add(next.text);
      const inner = renderNode(host, next.node.root, next.node.id, 'compile');
      pending.push(`${next.text} as (\n${sqlOf(inner) ?? ''}\n)`, ...inner.references.toReversed());
    }
  }
  return ctes;
}

function sqlOf({ variants }: Rendering): string | undefined {
  const shown = variants.filter(({ kind }) => kind === 'full' || kind === 'uses');
  return shown.length > 0 ? shown.map(({ fragment }) => withComments(fragment)).join(';\n') : undefined;
}

function withComments({ sql, holes }: Fragment): string {
  return replaceHoles(sql, (index) => `/* ${(holes[index]?.reason ?? 'unknown').replaceAll('*/', '* /')} */`);
}
