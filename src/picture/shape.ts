/** An SVG element as data. The panel turns it into DOM nodes and the exporter into markup, so both draw the same. */
export interface Shape {
  readonly tag: string;
  readonly attributes: Attributes;
  /** A string is always text. */
  readonly children: readonly (Shape | string)[];
}

export type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

export type Child = Shape | string | undefined | false;

export function shape(tag: string, attributes: Attributes, ...children: Child[]): Shape {
  return { tag, attributes, children: children.filter((child) => child !== undefined && child !== false) };
}

export function tooltip(text: string): Shape {
  return shape('title', {}, text.length > 1500 ? `${text.slice(0, 1500)}…` : text);
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}
