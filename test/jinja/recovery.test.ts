import { expect, test } from 'vitest';
import { parseTemplate } from '../../src/jinja';
import { renderText } from './check';

test.each([
  ["a {{ ref('x\nfrom {{ 't' }}", 'a ?\nfrom t', 'This tag is never closed. Add "}}".'],
  ["a {{ ref('x) }} b {{ 't' }}", 'a ? b t', 'A quote or bracket in this tag is never closed.'],
  ['a {{ x. }} b', 'a ? b', 'Expected a name, but found "}}".'],
  ['a {{ }} b', 'a ? b', 'Expected an expression, but found "}}".'],
  ['a {{ f(h="{{ this }}" x) }} b', 'a ? b', 'Expected "," or ")", but found "x".'],
  ['a {% if true %}b', 'a b', 'This "if" is never closed. Add {% endif %}.'],
  ['{% for i in [1, 2] %}{% if i %}{{ i }}{% endfor %}!', '12!', 'This "if" is never closed. Add {% endif %}.'],
  ['a {% if %}b{% endif %} c', 'a b c', 'Expected an expression, but found "%}".'],
  ['a {% endif %}b', 'a b', 'This "endif" closes nothing.'],
  ['{% set x = %}a {{ x.y }}', 'a ?', 'Expected an expression, but found "%}".'],
  ['{% for c in %}{{ c }}{% endfor %}', '?', 'Expected an expression, but found "%}".'],
  ['a {# note\nb', 'a \nb', 'This comment is never closed. Add "#}".'],
  ["a {% include 'x' %}", 'a ?', 'dbt\'s Jinja has no "include" tag.'],
])('%j has one problem and keeps the rest', (text, sql, message) => {
  const rendered = renderText(text);
  expect(rendered.sql).toBe(sql);
  expect(rendered.problems.map((problem) => problem.message)).toEqual([message]);
});

test('a macro left open does not swallow the next', () => {
  const { blocks, problems } = parseTemplate('{% macro a() %}1{% macro b() %}2{% endmacro %}');
  expect(blocks.map(({ name }) => name)).toEqual(['a', 'b']);
  expect(problems).toHaveLength(1);
});

test("a syntax error in another file's macro is reported at the call", () => {
  const { faults } = renderText('{{ m() }}', { macros: '{% macro m() %}{{ 1 + }}{% endmacro %}' });
  expect(faults).toEqual(['m(): In m: Expected an expression, but found "}}".']);
});
