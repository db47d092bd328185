import type { StatementLineage } from '../../lineage/types';
import type { AssetUse } from '../../model/flow';
import { forEachChild, type SyntaxNode } from '../../syntax/walk';
import type { FlowContext } from './flows';

/** The workspace's own functions that a statement calls. It reads whatever they read, and fails when they do. */
export function functionsCalled({ tables, locator }: FlowContext, { node }: StatementLineage): AssetUse[] {
  if (!tables.hasRoutine()) return [];
  const uses: AssetUse[] = [];
  const nodes: SyntaxNode[] = [node];
  for (const each of nodes) {
    // The statements of a body are listed on their own.
    const body = each.kind === 'block' || each.kind === 'routine' ? new Set<SyntaxNode>(each.body) : undefined;
    forEachChild(each, (child) => body?.has(child) === true || nodes.push(child));
    if (each.kind !== 'call' || each === node) continue;
    const [name, schema, database] = each.name.toReversed();
    const found = name && tables.hasRoutine(name.text) ? tables.routine({ database, schema, name }) : undefined;
    if (found?.file !== undefined) uses.push({ asset: found.asset, line: locator.line(each.span) });
  }
  return uses;
}
