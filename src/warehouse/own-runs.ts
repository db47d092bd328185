import type { Findings } from './findings';

const NODE_COMMENT = /"node_id"\s*:\s*"\w+\.(\w+)\./;
const DBT_MARK = /__dbt_(tmp|backup)\b|\bdbt_internal_test\b/i;

/**
 * Drops the statements that the project's own dbt runs left in history. As consumers they would break at every edit,
 * though the next run replaces them. One that is the evidence of a write stays.
 */
export function forgetOwnRuns(findings: Findings, packages: readonly string[]): void {
  if (packages.length === 0) return;
  const writers = new Set<string | undefined>();
  for (const { kind, evidence } of findings.edges.values()) {
    if (kind === 'write') for (const { query } of evidence) writers.add(query);
  }
  const own = new Set<string>();
  for (const { id, sql } of findings.queries.values()) {
    // dbt's comment names the package. Where it is switched off or stripped, any dbt statement is taken for ours.
    const named = NODE_COMMENT.exec(sql)?.[1];
    if (!writers.has(id) && (named ? packages.includes(named) : DBT_MARK.test(sql))) own.add(id);
  }
  for (const [key, { target }] of findings.edges) if (own.has(target)) findings.edges.delete(key);
  for (const id of own) findings.queries.delete(id);
}
