import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { exportView } from '../export';
import { exportHtml } from '../export/page';
import type { View, ViewKind, ViewRequest } from '../protocol';
import { UsageError, type Invocation, type Options } from './command';
import { fileUri, findPath, openIndexed, type OpenedProject } from './project';

export const PICTURE_OPTIONS: Options = {
  view: { choices: ['query', 'script', 'pipeline'], help: "Which of a file's pictures (default: query)" },
  statement: { value: 'N', help: 'Which statement of the file (default: the last)' },
  depth: { value: 'N', help: 'Hops each way in a pipeline' },
  columns: { help: 'Draw columns as well' },
  direction: { choices: ['right', 'down'], help: 'The way the picture flows' },
  theme: { choices: ['light', 'dark'], help: 'The colours of an SVG (default: light)' },
};

export function exportPicture(format: Parameters<typeof exportView>[1]): (invocation: Invocation) => string {
  return (invocation) =>
    exportView(viewOf(invocation, format === 'csv' || invocation.flag('columns')), format, {
      columns: invocation.flag('columns') || undefined,
      direction: invocation.text('direction') as 'right' | 'down' | undefined,
      theme: invocation.text('theme') as 'light' | 'dark' | undefined,
    });
}

export function exportPage(invocation: Invocation): string {
  const read = (name: string): string => readFileSync(join(__dirname, 'webview', name), 'utf8');
  return exportHtml(viewOf(invocation), {
    script: read('main.js'),
    style: read('panel.css'),
    worker: read('worker.js'),
  });
}

/** A large pipeline leaves its columns out unless they are needed. */
function viewOf(invocation: Invocation, needsColumns = false): View {
  const opened = openIndexed(invocation);
  const request = requestOf(invocation, opened);
  const view = opened.service.view({ ...request, detailed: needsColumns || undefined });
  const statements = view.statements?.length ?? 1;
  if ((request.statement ?? 0) >= statements)
    throw new UsageError(`--statement can be at most ${statements} for that file.`);
  if (view.cards.length === 0) {
    throw new Error(['There is nothing to export.', view.empty?.message, view.empty?.remedy].filter(Boolean).join(' '));
  }
  for (const warning of [view.broken, ...(view.notices ?? []).map((notice) => notice.message)]) {
    if (warning) process.stderr.write(`${warning}\n`);
  }
  return view;
}

function requestOf(invocation: Invocation, { service }: OpenedProject): ViewRequest {
  const [subject] = invocation.operands;
  const depth = invocation.count('depth');
  if (subject === undefined) return { kind: 'pipeline', whole: true };

  const path = findPath(invocation, subject);
  if (path && statSync(path).isFile()) {
    const kind = (invocation.text('view') ?? (depth ? 'pipeline' : 'query')) as ViewKind;
    const statement = invocation.count('statement');
    return { kind, uri: fileUri(invocation, subject), depth, statement: statement && statement - 1 };
  }
  const { asset, column } = service.trace({ subject, depth: 1 }).subject;
  return { kind: 'pipeline', anchor: asset, depth, trace: column === null ? undefined : { asset, column } };
}
