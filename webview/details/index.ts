import { type Content, element, fill } from '../dom';
import type { Panel } from '../panel';
import { cardDetails, edgeDetails } from './card';
import { columnDetails, type ColumnPane } from './column';

/** The pane that tells all about the selection. */
export function createDetails(panel: Panel): HTMLElement {
  const details = element('aside', { class: 'details', 'aria-label': 'Details', tabindex: -1 });
  const filter = element('input', {
    type: 'text',
    placeholder: 'Filter',
    'aria-label': 'Filter columns',
    'data-action': 'filter',
  });
  const pane: ColumnPane = { tab: 'steps', filter };
  let shown: string | undefined;
  panel.onChange.push(() => {
    const hadFocus = details.contains(document.activeElement);
    const content = panel.state.details ? contentOf(panel, pane) : [];
    details.hidden = content.length === 0;
    fill(details, content);
    if (shown !== panel.selection?.id) details.scrollTop = 0;
    shown = panel.selection?.id;
    if (hadFocus && !details.contains(document.activeElement)) (details.hidden ? panel.canvas.svg : details).focus();
  });
  details.addEventListener('keydown', (event) => event.key === 'Escape' && panel.canvas.svg.focus());
  return details;
}

function contentOf(panel: Panel, pane: ColumnPane): Content[] {
  const { selection, graph, picture } = panel;
  if (selection?.type === 'column') return picture?.trace ? columnDetails(panel, picture.trace, pane) : [];
  const card = selection?.type === 'card' && graph.cards.get(selection.id);
  const edge = selection?.type === 'edge' && graph.edges.get(selection.id);
  return card ? cardDetails(panel, card) : edge ? edgeDetails(panel, edge) : [];
}
