import { NodeContext } from '../context/node-context';
import type { DbtHost } from '../host';
import { nodeIdentity } from '../nodes/identity';
import { nodeEntry } from '../nodes/table';
import type { NodeEntry, Rendering } from '../types';
import { renderGenericTest } from './generic-test';
import { finish, referTo, type Draft } from './draft';
import { pythonCalls } from './python';
import { renderExposure, renderMetric, renderSavedQuery, renderSemanticModel } from './semantic';
import { renderYamlSnapshot, snapshotColumns } from './snapshot';
import { renderTemplate } from './template';

/** A node as SQL, with what it refers to. It is not remembered, since only the caller knows how long it is needed. */
export function renderNode(host: DbtHost, root: string, id: string, mode: 'full' | 'compile' = 'full'): Rendering {
  const entry = nodeEntry(host, root, id);
  if (!entry) return finish([], {});
  const context = new NodeContext(host, root, entry, mode);
  const draft = draftOf(context, entry);
  const addedColumns = entry.kind === 'snapshot' ? snapshotColumns(context) : [];
  const rendering = finish([context, ...(draft.otherContexts ?? [])], draft, addedColumns);
  if (rendering.problems.length === 0 || nodeIdentity(host, root, id).enabled) return rendering;
  // dbt never runs a disabled node, and the vars that enable it often supply what it lacks now.
  return {
    ...rendering,
    problems: rendering.problems.map((problem) =>
      problem.code === 'jinja' ? { ...problem, severity: 'info' } : problem,
    ),
  };
}

function draftOf(context: NodeContext, { kind, language, file }: NodeEntry): Draft {
  if (language === 'sql') return renderTemplate(context);
  if (language === 'python') {
    const text = context.host.readText(file) ?? '';
    for (const { call, span } of [...pythonCalls(text, 'ref'), ...pythonCalls(text, 'source')])
      referTo(context, call, span);
    return { complete: false };
  }
  switch (kind) {
    case 'test':
      return renderGenericTest(context);
    case 'snapshot':
      return renderYamlSnapshot(context);
    case 'exposure':
      return renderExposure(context);
    case 'semantic_model':
      return renderSemanticModel(context);
    case 'metric':
      return renderMetric(context);
    case 'saved_query':
      return renderSavedQuery(context);
    default:
      return {};
  }
}
