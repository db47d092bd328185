import { classes, type Shape, shape } from './shape';
import { clip, type Font, FONTS, type Measure } from './text';

export interface Label {
  readonly text: string;
  readonly font: Font;
  readonly x: number;
  /** The height of the text's middle. */
  readonly middle: number;
  readonly room: number;
  readonly className?: string;
  readonly anchor?: 'middle' | 'end';
}

/** Less room than this holds nothing but an ellipsis. */
const LEAST_ROOM = 22;

/** One line of text, clipped to its room. Whoever draws one gives its group a tooltip with the whole text. */
export function label({ text, font, x, middle, room, className, anchor }: Label, measure: Measure): Shape | undefined {
  if (text === '' || (room < LEAST_ROOM && measure(text.slice(0, 8), font) > room)) return undefined;
  const y = Math.round(middle + FONTS[font].size * 0.35);
  const attributes = { x: Math.round(x), y, class: classes(font, className), 'text-anchor': anchor };
  return shape('text', attributes, clip(text, room, font, measure));
}
