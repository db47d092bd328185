import { expect, test } from 'vitest';
import { callSites, HostFunction, parseTemplate } from '../../src/jinja';
import { mappingAt, toGenerated, toSource, toVerbatimSource } from '../../src/text/fragment';
import { textOf } from '../../src/text/span';
import { renderText } from './check';

const macros = `{% macro cents(c) %}{{ c }} / 100{% endmacro %}{% macro name() %}{{ return('amount') }}{% endmacro %}
{% macro wrap() %}({{ caller() | trim }}){% endmacro %}{% macro bracket(sql) %}({{ sql }}){% endmacro %}`;

function locate(text: string, word: string) {
  const { fragment } = renderText(text, { macros });
  const start = fragment.sql.indexOf(word);
  const span = { start, end: start + word.length };
  return {
    source: toSource(fragment, span),
    verbatim: toVerbatimSource(fragment, span),
    macro: mappingAt(fragment, start)?.macro,
  };
}

test.each([
  '{# a #}\r\nselect {%- if true %} needle {% endif %}',
  '{% for i in [1, 2] %} needle_{{ i }}{% endfor %}',
  '{% set q %} select {{ 1 }}, needle {% endset %}with a as {{ bracket(q | trim) }}',
  '{% call wrap() %} select needle {% endcall %}',
  '{% macro own() %} needle {% endmacro %}select {{ own() }}',
  '{% filter trim %} needle {% endfilter %}',
  '{% raw %} needle {% endraw %}',
])("the template's own text maps verbatim in %j", (text) => {
  const start = text.indexOf('needle');
  expect(locate(text, 'needle').verbatim).toEqual({ start, end: start + 6 });
});

test('a block whose text was changed or replaced is not verbatim', () => {
  expect(locate('{% set q %}needle{% endset %}{{ q | upper }}', 'NEEDLE').verbatim).toBeUndefined();
  expect(locate("{% set q %}id{% endset %}{{ 'order_id' }}", 'id').verbatim).toBeUndefined();
});

test("a macro's text maps to its call, and names the outer macro", () => {
  const text = 'select {{ cents(name()) }}';
  const { source, macro } = locate(text, 'amount');
  expect([textOf(text, source), macro]).toEqual(['{{ cents(name()) }}', 'cents']);
});

test('text in a loop maps to each turn', () => {
  const text = '{% for i in range(3) %}abc{% endfor %}';
  expect(toGenerated(renderText(text).fragment, text.indexOf('bc')).map(({ start }) => start)).toEqual([1, 4, 7]);
});

test('a host function learns where it was called', () => {
  const text = "{{ ref('a') }} {{ inner() }}";
  const seen: unknown[] = [];
  const ref = new HostFunction('ref', (_, __, call) => seen.push([textOf(text, call.span), call.direct]));
  renderText(text, { globals: { ref }, macros: "{% macro inner() %}{{ ref('b') }}{% endmacro %}" });
  expect(seen).toEqual([
    ["ref('a')", true],
    ['inner()', false],
  ]);
});

test('call sites include untaken branches and macro bodies', () => {
  const text = "{% if false %}{{ utils.star(ref('a'), n=1) }}{% endif %}{% macro m() %}{{ var(x) }}{% endmacro %}";
  const sites = callSites(parseTemplate(text));
  expect(sites.map(({ calleeSpan }) => textOf(text, calleeSpan))).toEqual(['utils.star', 'ref', 'var']);
  expect(sites.map(({ args }) => args.map(({ literal }) => literal))).toEqual([[undefined, 1], ['a'], [undefined]]);
});
