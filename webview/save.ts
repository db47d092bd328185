import { exportView } from '../src/export';
import { exportSvg } from '../src/export/svg';
import { boundsOf, type Picture } from '../src/picture/plan';
import type { ExportFormat } from '../src/protocol/views-messages';
import type { Panel } from './panel';
import { currentPalette } from './styles';

export const FORMATS: readonly { format: ExportFormat; text: string; extension: string }[] = [
  { format: 'svg', text: 'SVG picture', extension: 'svg' },
  { format: 'png', text: 'PNG picture', extension: 'png' },
  { format: 'html', text: 'Interactive HTML page', extension: 'html' },
  { format: 'mermaid', text: 'Mermaid', extension: 'mmd' },
  { format: 'dot', text: 'Graphviz DOT', extension: 'dot' },
  { format: 'csv', text: 'CSV of column lineage', extension: 'csv' },
];

/** Exports what is on screen: the same filters and, in a picture, the same folds, selection and theme. */
export async function save({ host, picture }: Panel, format: ExportFormat): Promise<void> {
  if (!picture) return;
  const { view, graph, display, flow } = picture;
  const stem = view.title
    .replace(/\.sql$/i, '')
    .replace(/[^\p{L}\p{N}_-]+/gu, '-')
    .replace(/^-+|-+$/g, '')
    .slice(0, 80);
  const fileName = `${stem || 'lineage'}.${FORMATS.find((known) => known.format === format)?.extension}`;
  if (format === 'html') return host.post({ type: 'saveHtml', fileName, view });
  if (format === 'png') return host.post({ type: 'save', fileName, content: await toPng(picture), encoding: 'base64' });
  // Groups have no columns, so the table of column lineage is of the assets in them.
  const isWhole = format === 'csv' && graph.groups.size > 0;
  const shown = isWhole ? view : { ...view, cards: [...graph.cards.values()], edges: [...graph.edges.values()] };
  const content =
    format === 'svg'
      ? exportSvg(picture, currentPalette())
      : exportView(shown, format, { columns: display.columns, direction: flow });
  host.post({ type: 'save', fileName, content, encoding: 'utf8' });
}

/** A browser gives a blank canvas beyond about these. */
const LONGEST_SIDE = 16_000;
const MOST_PIXELS = 60e6;

async function toPng(picture: Picture): Promise<string> {
  const { width, height } = boundsOf(picture);
  const scale = Math.min(2, LONGEST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([exportSvg(picture, currentPalette())], { type: 'image/svg+xml' }));
  await image.decode();
  const canvas = document.createElement('canvas');
  canvas.width = Math.ceil(width * scale);
  canvas.height = Math.ceil(height * scale);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.toDataURL('image/png').replace(/^[^,]*,/, '');
}
