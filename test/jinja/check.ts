import { macroValue, parseTemplate, pythonModules, render, type RenderOptions, type Value } from '../../src/jinja';
import { replaceHoles } from '../../src/text/fragment';

interface Setting extends Partial<Omit<RenderOptions, 'globals'>> {
  globals?: Record<string, Value>;
  /** The text of another file, whose macros become globals. */
  macros?: string;
}

export function renderText(text: string, { globals = {}, macros = '', ...options }: Setting = {}) {
  const names = new Map<string, Value>([['modules', pythonModules], ...Object.entries(globals)]);
  for (const block of parseTemplate(macros).blocks) names.set(block.macroName, macroValue(block));
  const rendered = render(parseTemplate(text), { ...options, globals: (name) => names.get(name) });
  return {
    ...rendered,
    /** With `?` for each hole. */
    sql: replaceHoles(rendered.fragment.sql, () => '?'),
    faults: rendered.problems.map(({ span, message }) => `${text.slice(span.start, span.end)}: ${message}`),
  };
}
