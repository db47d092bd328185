import { expect, test } from 'vitest';
import {
  callMacro,
  evaluate,
  fromJson,
  macroValue,
  NO_KEYWORDS,
  parseTemplate,
  render,
  toJson,
  Unknown,
} from '../../src/jinja';
import { textOf } from '../../src/text/span';
import { renderText } from './check';

const none = { globals: () => undefined };

test('return() leaves a macro from anywhere in it', () => {
  const macros = `{% macro a() %}x{% for i in [1, 2] %}{% set s %}{{ return([i]) }}{% endset %}{% endfor %}{% endmacro %}
    {% macro b(f) %}{{ return(none) if f else 'text' }}{% endmacro %}`;
  expect(renderText('{{ a()[0] + 1 }} {{ b(true) }} {{ b(false) }}', { macros }).sql).toBe('2 None text');
});

test('each kind of block is listed with its name and body', () => {
  const text = `{# {% macro hidden() %} #}{%- macro m(a, b=1) -%} {% macro inner() %}{% endmacro %} {%- endmacro -%}
{% test positive(model) %}t{% endtest %}{% materialization view, adapter='postgres' %}v{% endmaterialization %}
{% snapshot s %}select 1{% endsnapshot %}{% docs d %}{% raw %}{% enddocs %}{% endraw %}{% enddocs %}`;
  const { blocks, problems } = parseTemplate(text);
  expect(problems).toEqual([]);
  expect(blocks.map((block) => [block.macroName, textOf(text, block.nameSpan), textOf(text, block.bodySpan)])).toEqual([
    ['m', 'm', ' {% macro inner() %}{% endmacro %} '],
    ['test_positive', 'positive', 't'],
    ['materialization_view_postgres', 'view', 'v'],
    ['s', 's', 'select 1'],
    ['d', 'd', '{% raw %}{% enddocs %}{% endraw %}'],
  ]);
  expect(render(blocks[3].template(), none).fragment.mappings[0].source).toEqual(blocks[3].bodySpan);
});

test.each([
  ["{{ 'True' | as_bool }}", true],
  ["{{ '-12' | as_number }}", -12],
  ['{{ 12 | as_text }}', '12'],
  [`{{ "{'a': [1]}" | as_native }}`, { a: [1] }],
  ["{{ 'a b' | as_native }}", 'a b'],
  ['{{ [1] }}\n', [1]],
  ['n{{ 1 }}', 'n1'],
  ["{{ 'spark' == 'spark' | as_bool }}", true],
  ["{{ false or 'True' | as_bool }}", true],
])('the YAML value %j keeps its type', (text, expected) => {
  expect(toJson(evaluate(text, none).value)).toEqual(expected);
});

test('as_bool converts only in YAML, and says when it cannot', () => {
  expect(renderText("{{ ('False' | as_bool) is string }}").sql).toBe('True');
  expect(evaluate("{{ 'maybe' | as_bool }}", none).problems[0].message).toBe('as_bool cannot convert "maybe".');
});

test('a value that rests on a guess is Unknown', () => {
  const [block] = parseTemplate('{% macro schema(name) %}{% if name %}a{% else %}b{% endif %}{% endmacro %}').blocks;
  expect(callMacro(macroValue(block), [''], NO_KEYWORDS, none).value).toBe('b');
  expect(callMacro(macroValue(block), [new Unknown('Not set.')], NO_KEYWORDS, none).value).toEqual(
    new Unknown('Not set.'),
  );
});

test('a template changes only its own copy of plain data', () => {
  const data = { list: [1] };
  expect(renderText('{% do d.list.append(2) %}{{ d }}', { globals: { d: fromJson(data) } }).sql).toBe(
    "{'list': [1, 2]}",
  );
  expect(data).toEqual({ list: [1] });
});
