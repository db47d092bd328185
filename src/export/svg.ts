import { drawCards } from '../picture/draw-card';
import { drawLines } from '../picture/draw-lines';
import { iconSymbols } from '../picture/icons';
import { boundsOf, type Picture, rectangleOf } from '../picture/plan';
import { shape } from '../picture/shape';
import { type Palette, pictureStyles } from '../picture/theme';
import { toMarkup } from './markup';

/** The picture as a file that needs nothing beside it. */
export function exportSvg(picture: Picture, palette: Palette): string {
  const { x, y, width, height } = boundsOf(picture);
  const cards = picture.roots.map((root) => {
    const at = rectangleOf(picture, root);
    return shape('g', { transform: `translate(${at.x} ${at.y})` }, ...drawCards(picture, root));
  });
  const drawing = { ...shape('g', { class: picture.trace && 'tracing' }), children: [...cards, ...drawLines(picture)] };
  const used = new Set(toMarkup(drawing).match(/(?<=href="#)[^"]+/g));
  const svg = shape(
    'svg',
    { xmlns: 'http://www.w3.org/2000/svg', width, height, viewBox: `${x} ${y} ${width} ${height}`, role: 'img' },
    shape('title', {}, picture.view.title),
    shape('style', {}, pictureStyles(palette)),
    shape('defs', {}, ...iconSymbols().filter((symbol) => used.has(String(symbol.attributes.id)))),
    shape('rect', { x, y, width, height, fill: palette.canvas }),
    drawing,
  );
  return `${toMarkup(svg)}\n`;
}
