import { EventEmitter, Uri, window, workspace } from 'vscode';
import type { RegisterView } from '../app';

const REPORT_URI = Uri.from({ scheme: 'headwater-warehouse', path: '/Headwater Warehouse' });
const changed = new EventEmitter<Uri>();
let report = '';

export const warehouseReports: RegisterView = () => [
  workspace.registerTextDocumentContentProvider(REPORT_URI.scheme, {
    onDidChange: changed.event,
    provideTextDocumentContent: () => report,
  }),
];

/** Opens a read-only document, from which a GRANT can be copied. */
export async function showWarehouseReport(text: string): Promise<void> {
  report = text;
  changed.fire(REPORT_URI);
  await window.showTextDocument(REPORT_URI, { preview: false });
}
