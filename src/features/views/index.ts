import type { View, ViewRequest } from '../../protocol';
import type { Context } from '../context';
import { documentOf } from '../document';
import { withImpact } from '../impact/marks';
import { emptyView } from './empty';
import { pipelineView } from './pipeline';
import { queryView } from './query';
import { scriptView } from './script';

export function view(context: Context, request: ViewRequest): View {
  const plain = plainView(context, request);
  return request.impact ? withImpact(context, plain) : plain;
}

function plainView(context: Context, request: ViewRequest): View {
  if (request.kind === 'pipeline') return pipelineView(context, request);
  const document = request.uri === undefined ? undefined : documentOf(context, request.uri);
  if (!document) return emptyView(request, 'No SQL file is open.', 'Open a SQL file or a dbt model.');
  return request.kind === 'script' ? scriptView(context, document) : queryView(context, document, request);
}
