import type { View } from '../protocol/views';
import { defaultDisplay, type Flow } from '../picture/display';
import { indexGraph } from '../picture/graph';
import { layOut } from '../picture/layout';
import { layoutInputOf, planPicture } from '../picture/plan';
import { simplify } from '../picture/simplify';
import { estimateWidth } from '../picture/text';
import { defaultPalette } from '../picture/theme';
import { exportCsv } from './csv';
import { exportDot } from './dot';
import { exportMermaid } from './mermaid';
import { exportSvg } from './svg';

interface ExportOptions {
  /** List each card's columns. */
  readonly columns?: boolean;
  readonly direction?: Flow;
  readonly theme?: 'light' | 'dark';
}

/** The room across the flow in a file, which has no pane to fit. */
const ROOM = 1400;

/** A view as text, with no DOM. The text formats hold every card; the picture is the one that the panel opens with. */
export function exportView(view: View, format: 'svg' | 'mermaid' | 'dot' | 'csv', options: ExportOptions = {}): string {
  const { columns = false, direction: flow = 'right', theme = 'light' } = options;
  if (format === 'svg') {
    const display = { ...defaultDisplay, columns, folds: 'none' } as const;
    const plan = planPicture({ view, display, flow, graph: simplify(view, display), measure: estimateWidth });
    return exportSvg({ ...plan, layout: layOut(layoutInputOf(plan, ROOM)) }, defaultPalette(theme));
  }
  const graph = indexGraph(view.cards, view.edges);
  if (format === 'csv') return exportCsv(graph);
  return (format === 'dot' ? exportDot : exportMermaid)(graph, flow, columns);
}
