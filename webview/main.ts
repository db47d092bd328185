import { createDetails } from './details';
import { element } from './dom';
import { connect } from './host';
import { listenToKeyboard } from './keyboard';
import { createLegend } from './legend';
import { createMinimap } from './minimap';
import { createEmptyState, createNotices, createStatus } from './notices';
import { Panel } from './panel';
import { listenToPointer } from './pointer';
import { save } from './save';
import { createSearch } from './search';
import { adoptStyles } from './styles';
import { createToolbar } from './toolbar';
import { createZoomBar } from './zoom-bar';

adoptStyles();
const host = connect();
const panel = new Panel(host);
const search = createSearch(panel);
const legend = createLegend(panel);

const stage = element(
  'div',
  { class: 'stage' },
  panel.canvas.svg,
  createEmptyState(panel),
  createStatus(panel),
  createMinimap(panel),
  search.element,
  legend.element,
);
document.body.classList.toggle('exported', !host.isEditor);
document.body.append(
  createToolbar(panel, search.open),
  createNotices(panel),
  element('main', {}, stage, createDetails(panel)),
  createZoomBar(panel, legend.toggle),
  element('p', { id: 'keyboard-hint', hidden: '' }, 'Use the arrow keys to move, and question mark for all keys.'),
);
listenToPointer(panel);
listenToKeyboard(panel, { search: search.open, legend: legend.toggle });
new ResizeObserver(() => panel.resized()).observe(stage);
panel.update();

host.listen((message) => {
  switch (message.type) {
    case 'view':
      return panel.show(message.view, message.request);
    case 'cursor':
      return panel.followCursor(message.uri, message.position);
    case 'pinned':
      return panel.update({ pinned: message.pinned });
    case 'busy':
      panel.busy = message.message;
      return panel.update();
    case 'export':
      return void panel.settled.then(() => save(panel, message.format));
  }
});
host.post({ type: 'ready', request: panel.state.request, pinned: panel.state.pinned });
