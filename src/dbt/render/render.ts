import { NodeContext } from '../context/node-context';
import type { DbtHost } from '../host';
import { nodeEntry } from '../nodes/table';
import type { NodeEntry, Rendering } from '../types';
import { renderGenericTest } from './generic-test';
import { finish, referTo, type Draft } from './draft';
import { pythonCalls } from './python';
import { renderExposure, renderMetric, renderSavedQuery, renderSemanticModel } from './semantic';
import { renderYamlSnapshot, snapshotColumns } from './snapshot';
import { renderTemplate } from './template';

/** A node as SQL, with what it refers to. It is not remembered, since only the caller knows how long it is needed. */
export function renderNode(host: DbtHost, root: string, id: string): Rendering {
  const entry = nodeEntry(host, root, id);
  if (!entry) return finish([], {});
  const context = new NodeContext(host, root, entry, 'full');
  const draft = draftOf(context, entry);
  const addedColumns = entry.kind === 'snapshot' ? snapshotColumns(context) : [];
  return finish([context, ...(draft.otherContexts ?? [])], { ...draft, addedColumns });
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
