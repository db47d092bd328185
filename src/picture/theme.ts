import { FONTS } from './text';

/** Each colour is one of VS Code's. Outside the editor, the values of its default light and dark themes stand in. */
export const COLOURS = {
  canvas: ['editor-background', '#ffffff', '#1f1f1f'],
  surface: ['editorWidget-background', '#f8f8f8', '#252526'],
  text: ['editor-foreground', '#3b3b3b', '#cccccc'],
  muted: ['descriptionForeground', '#616161', '#9d9d9d'],
  line: ['editorCodeLens-foreground', '#919191', '#999999'],
  accent: ['textLink-foreground', '#005fb8', '#4daafc'],
  blue: ['charts-blue', '#1a85ff', '#3794ff'],
  cyan: ['terminal-ansiCyan', '#0598bc', '#11a8cd'],
  purple: ['charts-purple', '#652d90', '#b180d7'],
  green: ['charts-green', '#388a34', '#89d185'],
  orange: ['symbolIcon-classForeground', '#d67e00', '#ee9d28'],
  yellow: ['editorWarning-foreground', '#bf8803', '#cca700'],
  red: ['editorError-foreground', '#e51400', '#f14c4c'],
  grey: ['descriptionForeground', '#616161', '#9d9d9d'],
} as const;

export type Palette = Readonly<Record<keyof typeof COLOURS | 'font', string>>;

const HUES = ['blue', 'cyan', 'purple', 'green', 'orange', 'yellow', 'red', 'grey'] as const;
const FONT = "system-ui, -apple-system, 'Segoe UI', 'Helvetica Neue', Arial, sans-serif";

export function mapPalette(valueOf: (name: keyof Palette) => string): Palette {
  const names = [...Object.keys(COLOURS), 'font'] as (keyof Palette)[];
  return Object.fromEntries(names.map((name) => [name, valueOf(name)])) as Palette;
}

export function defaultPalette(theme: 'light' | 'dark'): Palette {
  return mapPalette((name) => (name === 'font' ? FONT : COLOURS[name][theme === 'light' ? 1 : 2]));
}

/** The picture's styles. Colours are written in, because few programs that open an SVG file know CSS variables. */
export function pictureStyles(palette: Palette): string {
  const { canvas, surface, text, muted, accent, font } = palette;
  const fonts = Object.entries(FONTS).map(
    ([name, { size, weight }]) => `text.${name} { font-size: ${size}px; font-weight: ${weight}; }`,
  );
  const hues = HUES.map((hue) => `.hue-${hue}, .icon.hue-${hue} { color: ${palette[hue]}; }`);
  return `
text { font-family: ${font}; fill: ${text}; }
${fonts.join('\n')}
text.quiet { fill: ${muted}; }
text.link { fill: ${accent}; }
.card .icon:not(.hued) { color: ${muted}; }
${hues.join('\n')}
.body { fill: ${surface}; }
.nested .body { fill: ${canvas}; }
.tint { fill: currentColor; fill-opacity: 0.13; }
.nested .tint { fill-opacity: 0.08; }
.outline { fill: none; stroke: currentColor; stroke-opacity: 0.45; pointer-events: none; }
.nested .outline { stroke-opacity: 0.32; }
.anchor .outline, .card.marked .outline { stroke-opacity: 1; stroke-width: 1.5; }
.tentative .outline { stroke-opacity: 0.9; stroke-dasharray: 4 3; }
.dropped .name { text-decoration: line-through; }
.masked .name { font-style: italic; }
.card.selected .outline { stroke: ${accent}; stroke-opacity: 1; stroke-width: 2; }
.hit { fill: ${text}; fill-opacity: 0; }
.rule { stroke: ${muted}; stroke-opacity: 0.25; }
.pill { fill: ${canvas}; stroke: currentColor; }
.control .pill { stroke: ${accent}; stroke-opacity: 0.6; }
.badge { fill: currentColor; fill-opacity: 0.16; }
.column.lit .hit { fill: ${accent}; fill-opacity: 0.15; }
.column.chooser .hit { fill-opacity: 0.05; }
.row.selected .hit { fill: ${accent}; fill-opacity: 0.26; stroke: ${accent}; }
.line { color: ${palette.line}; }
.stroke { fill: none; stroke: currentColor; stroke-width: 1; }
.arrow { fill: currentColor; }
.reach { fill: none; stroke: ${text}; stroke-opacity: 0; stroke-width: 9; }
.rows .stroke { stroke-dasharray: 5 4; }
.origin-warehouse { color: ${palette.blue}; }
.origin-declared, .origin-imported { color: ${palette.orange}; }
.thread { fill: none; stroke: ${accent}; stroke-opacity: 0.35; }
.tracing .line { opacity: 0.14; }
.line.lit, .line.near { color: ${accent}; opacity: 1; }
.line.lit .stroke, .line.near .stroke { stroke-width: 1.8; }
.line.lit.rows { opacity: 0.7; }
.line.lit.rows .stroke { stroke-width: 1.1; }
.card.dimmed, .card.faded:not(.lit):not(.selected) { opacity: 0.36; }
.card.lit .column.dimmed { opacity: 0.5; }
.line.faded:not(.lit):not(.near) { opacity: 0.18; }
`;
}
