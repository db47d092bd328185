import { select } from 'd3';
import { drawCards } from '../src/picture/draw-card';
import { drawLines } from '../src/picture/draw-lines';
import type { Face } from '../src/picture/face';
import { iconSymbols } from '../src/picture/icons';
import { type Picture, rectangleOf } from '../src/picture/plan';
import { withoutSchema } from '../src/picture/rows';
import { type Shape, shape } from '../src/picture/shape';
import { clip, FONTS } from '../src/picture/text';
import { toSvg } from './dom';

/** The drawing itself. It rebuilds only the cards whose shapes have changed. */
export class Canvas {
  readonly svg = toSvg(
    shape('svg', { class: 'canvas', tabindex: 0, role: 'tree', 'aria-describedby': 'keyboard-hint' }),
  ) as SVGSVGElement;
  readonly world = toSvg(shape('g', {}));
  private readonly cards = toSvg(shape('g', {}));
  private readonly lines = toSvg(shape('g', { 'aria-hidden': true }));
  private selections = 0;
  private readonly drawn = new WeakMap<Element, string>();

  constructor() {
    this.world.append(this.cards, this.lines);
    this.svg.append(toSvg(shape('defs', {}, ...iconSymbols())), this.world);
  }

  get area(): number {
    return this.svg.clientWidth * this.svg.clientHeight;
  }

  draw(picture: Picture): void {
    const fillGroup = this.fill.bind(this);
    select(this.cards)
      .selectChildren<SVGGElement, Face>('g')
      .data(picture.roots, (face) => face.card.id)
      .join('g')
      .attr('transform', (face) => {
        const { x, y } = rectangleOf(picture, face);
        return `translate(${x} ${y})`;
      })
      .each(function (face) {
        fillGroup(this, [...drawCards(picture, face), nameplate(picture, face)]);
      });
    this.fill(this.lines, drawLines(picture));
    this.world.classList.toggle('tracing', picture.trace !== undefined);
    this.svg.setAttribute('aria-label', `Lineage of ${picture.view.title}`);
    this.pointScreenReader();
  }

  /** Lights the lines of the top-level card under the pointer. */
  hover(root: string | undefined): void {
    for (const line of this.lines.querySelectorAll<SVGElement>('.edge')) {
      line.classList.toggle('hovered', root !== undefined && (line.dataset.from === root || line.dataset.to === root));
    }
  }

  private fill(group: Element, shapes: readonly Shape[]): void {
    const signature = JSON.stringify(shapes);
    if (this.drawn.get(group) === signature) return;
    this.drawn.set(group, signature);
    group.replaceChildren();
    for (const part of shapes) group.append(toSvg(part));
  }

  /** A screen reader speaks the active descendant only when its id changes. */
  private pointScreenReader(): void {
    const selected = this.cards.querySelector('[aria-selected="true"]');
    if (selected) this.svg.setAttribute('aria-activedescendant', (selected.id ||= `selected-${this.selections++}`));
    else this.svg.removeAttribute('aria-activedescendant');
  }
}

/** A card's name as large as it fits, for when the picture is seen from afar. */
function nameplate({ measure, view }: Picture, { card, width, height }: Face): Shape {
  const name = (view.kind === 'query' ? withoutSchema(card) : card.name).slice(0, 80);
  const room = width - 16;
  const scaleOf = (lines: readonly string[]): number =>
    Math.min(2.8, height / (18 * lines.length), ...lines.map((line) => (room - 1) / measure(line, 'title')));
  const splits = [...name.matchAll(/[/_. ]/g)].map(({ index }) => [name.slice(0, index + 1), name.slice(index + 1)]);
  const lines = splits.reduce((best, split) => (scaleOf(split) > scaleOf(best) ? split : best), [name]);
  const scale = Math.max(1.2, scaleOf(lines));
  const texts = lines.map((line, index) => {
    const y = FONTS.title.size * (0.35 + 1.2 * (index - (lines.length - 1) / 2));
    return shape('text', { class: 'title', y }, clip(line, room / scale, 'title', measure));
  });
  const transform = `translate(${width / 2} ${height / 2}) scale(${scale.toFixed(2)})`;
  return shape('g', { class: 'nameplate', transform, 'aria-hidden': true }, ...texts);
}
