import { FONTS, type Measure } from '../src/picture/text';
import { COLOURS, defaultPalette, mapPalette, type Palette, pictureStyles } from '../src/picture/theme';

/** Names each of the picture's colours as a variable, for media/panel.css too, and adds the picture's own styles. */
export function adoptStyles(): void {
  const variables = (theme: 'light' | 'dark'): string => {
    const declarations = Object.entries(defaultPalette(theme)).map(([name, fallback]) => {
      const colour = name === 'font' ? 'font-family' : COLOURS[name as keyof typeof COLOURS][0];
      return `--${name}: var(--vscode-${colour}, ${fallback});`;
    });
    return `:root { ${declarations.join(' ')} }`;
  };
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${variables('light')}
    @media (prefers-color-scheme: dark) { ${variables('dark')} }
    @layer picture { ${pictureStyles(mapPalette((name) => `var(--${name})`))} }`);
  document.adoptedStyleSheets = [sheet];
}

/** The colours of the theme in use. */
export function currentPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  return mapPalette((name) => style.getPropertyValue(`--${name}`).trim());
}

const WIDTHS_KEPT = 50_000;

export function textMeasure(): Measure {
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  const family = currentPalette().font;
  const widths = new Map<string, number>();
  return (text, font) => {
    const key = `${font} ${text}`;
    const known = widths.get(key);
    if (known !== undefined || !context) return known ?? 0;
    if (widths.size > WIDTHS_KEPT) widths.clear();
    context.font = `${FONTS[font].weight} ${FONTS[font].size}px ${family}`;
    const { width } = context.measureText(text);
    widths.set(key, width);
    return width;
  };
}
