import { window } from 'vscode';
import type { ExportFormat } from '../../protocol';
import type { Command } from '../app';
import { showInformation } from '../messages';

const FORMATS: readonly { format: ExportFormat; label: string; description: string }[] = [
  { format: 'svg', label: 'SVG', description: 'A picture that scales' },
  { format: 'png', label: 'PNG', description: 'A picture for chat and slides' },
  { format: 'html', label: 'HTML', description: 'One interactive page that works offline' },
  { format: 'mermaid', label: 'Mermaid', description: 'For Markdown and pull requests' },
  { format: 'dot', label: 'DOT', description: 'For Graphviz' },
  { format: 'csv', label: 'CSV', description: 'One row for each column edge' },
];

export const exportLineage: Command = {
  id: 'headwater.exportLineage',
  async run({ panel }) {
    if (!panel.isOpen) return showInformation('Run "Show Lineage" first: the export is of what the panel shows.');
    const choice = await window.showQuickPick(FORMATS, { title: 'Export Lineage', placeHolder: 'Choose a format' });
    if (choice) panel.export(choice.format);
  },
};
