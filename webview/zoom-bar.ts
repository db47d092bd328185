import { button, element } from './dom';
import { ZOOM_STEP } from './keyboard';
import type { Panel } from './panel';

export function createZoomBar(panel: Panel, toggleLegend: () => void): HTMLElement {
  const { viewport } = panel;
  const level = button({ action: 'zoom-reset', title: 'Actual size', text: '100%', className: 'level' }, () =>
    viewport.scaleBy(1 / viewport.camera.k),
  );
  const facts = element('span', { class: 'quiet view-facts' });
  panel.onMove.push(() => (level.textContent = `${Math.round(viewport.camera.k * 100)}%`));
  panel.onChange.push(() => {
    facts.title = facts.textContent = (panel.view.facts ?? [])
      .map(({ label, value }) => `${label}: ${value}`)
      .join(' · ');
  });
  return element(
    'footer',
    { class: 'zoom-bar', role: 'toolbar', 'aria-label': 'Zoom' },
    button({ action: 'legend', title: 'Legend and keys (?)', icon: 'question', text: 'Legend' }, toggleLegend),
    facts,
    button({ action: 'zoom-out', title: 'Zoom out (−)', icon: 'zoom-out' }, () => viewport.scaleBy(1 / ZOOM_STEP)),
    level,
    button({ action: 'zoom-in', title: 'Zoom in (+)', icon: 'zoom-in' }, () => viewport.scaleBy(ZOOM_STEP)),
    button({ action: 'fit', title: 'Fit (0)', icon: 'screen-full' }, () => panel.fit()),
  );
}
