import type { View } from '../protocol/views';
import { escapeMarkup } from './markup';

interface PanelAddresses {
  readonly cspSource: string;
  readonly nonce: string;
  readonly scriptUri: string;
  readonly styleUri: string;
  readonly workerUri: string;
}

/** The text of the panel's three built files. */
export interface PanelBundle {
  readonly script: string;
  readonly style: string;
  readonly worker: string;
}

/** The webview's page. It may fetch only the extension's own files, which it needs in order to start its worker. */
export function panelPage({ cspSource, nonce, scriptUri, styleUri, workerUri }: PanelAddresses): string {
  return page(
    'Lineage',
    `script-src 'nonce-${nonce}'; style-src ${cspSource}; connect-src ${cspSource}`,
    `<link rel="stylesheet" href="${escapeMarkup(styleUri)}">`,
    `<script nonce="${escapeMarkup(nonce)}" src="${escapeMarkup(scriptUri)}" data-worker="${escapeMarkup(workerUri)}"></script>`,
  );
}

/** The panel and one view in a single file, which can make no request at all. */
export function exportHtml(view: View, { script, style, worker }: PanelBundle): string {
  const nonce = crypto.randomUUID();
  const data = JSON.stringify({ view: withoutPaths(view), worker }).replaceAll('<', '\\u003c');
  return page(
    view.title,
    `script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'`,
    `<style nonce="${nonce}">${style}</style>`,
    `<script type="application/json" id="exported">${data}</script>
<script nonce="${nonce}">${script.replace(/<(?=\/script|!--)/gi, '\\x3c')}</script>`,
  );
}

const NEEDS_EDITOR = ['mentions', 'query', 'more'];

/** The file is made to be shared, so it names no folder of the machine that made it. */
function withoutPaths(view: View): View {
  const numbers = new Map<string, string>();
  const anonymous = (uri: string): string => {
    if (!numbers.has(uri)) numbers.set(uri, `document-${numbers.size}`);
    return numbers.get(uri) ?? '';
  };
  const text = JSON.stringify({ ...view, key: 'exported' }, (key, value: unknown) => {
    if (NEEDS_EDITOR.includes(key)) return undefined;
    return key === 'uri' && typeof value === 'string' ? anonymous(value) : value;
  });
  return JSON.parse(text) as View;
}

function page(title: string, sources: string, head: string, body: string): string {
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; ${sources}; img-src blob:; worker-src blob:`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.replaceAll('"', '')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(title)}</title>
${head}
</head>
<body>
${body}
</body>
</html>
`;
}
