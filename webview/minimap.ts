import { drag, pointer, select } from 'd3';
import { boundsOf, type Picture, rectangleOf } from '../src/picture/plan';
import { classes, shape } from '../src/picture/shape';
import { hueOf } from '../src/picture/vocabulary';
import { toSvg } from './dom';
import { showsWhole } from './framing';
import type { Panel } from './panel';

const LONGEST_SIDE = 120;
const SHORTEST_SIDE = 36;

/** The whole picture in small, shown while part of it is out of sight. Click or drag to move there. */
export function createMinimap(panel: Panel): SVGElement {
  const cards = toSvg(shape('g', {}));
  const pane = toSvg(shape('rect', { class: 'pane' }));
  const svg = toSvg(shape('svg', { class: 'minimap floating', 'aria-hidden': true }));
  svg.append(cards, pane);
  let drawn: Picture | undefined;

  const draw = (picture: Picture): void => {
    const { x, y, width, height } = boundsOf(picture);
    const side = (length: number): number => Math.max(SHORTEST_SIDE, (length * LONGEST_SIDE) / Math.max(width, height));
    select(svg).attr('viewBox', `${x} ${y} ${width} ${height}`).attr('width', side(width)).attr('height', side(height));
    cards.replaceChildren();
    for (const face of picture.roots) {
      const isDimmed = picture.trace ? !picture.trace.cards.has(face.root) : picture.view.impact && !face.card.verdict;
      const className = classes(`hue-${hueOf(face.card)}`, isDimmed && 'dimmed');
      cards.append(toSvg(shape('rect', { ...rectangleOf(picture, face), rx: 8, class: className })));
    }
    drawn = picture;
  };
  const update = (): void => {
    if (panel.picture && panel.picture !== drawn) draw(panel.picture);
    const { visible } = panel.viewport;
    const isNeeded = drawn && drawn.roots.length > 0 && !showsWhole(panel.viewport, drawn);
    svg.classList.toggle('hidden', !panel.state.minimap || !isNeeded);
    for (const [name, value] of Object.entries(visible)) pane.setAttribute(name, String(value));
  };
  panel.onChange.push(update);
  panel.onMove.push(update);
  select(svg).call(
    drag<SVGElement, unknown>().on('start drag', (event: Event) => panel.viewport.centre(...pointer(event, cards))),
  );
  return svg;
}
