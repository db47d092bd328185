import { expect, test } from 'vitest';
import { renderText } from './check';
// Each template with what Jinja 3.1.6 printed for it, in a sandbox with the `do` and loop-control extensions.
import outputs from './jinja-outputs.json';

test.each(outputs)('prints as Jinja does: %s', (template, expected) => {
  const { sql, faults } = renderText(template);
  expect(faults).toEqual([]);
  expect(sql).toBe(expected);
});

test('a scope holds any number of variables, and each can be set again', () => {
  const names = Array.from({ length: 40 }, (_, at) => `v${at}`);
  const sets = (value: (at: number) => string) => names.map((name, at) => `{% set ${name} = ${value(at)} %}`).join('');
  const text = `${sets(String)}${sets((at) => `v${at} + 1`)}{{ ${names.join(' + ')} }}`;
  expect(renderText(text).sql).toBe('820');
});

test.each([
  ["{{ config(a='x') -}}\n select {{ 1 }}", 'select 1'],
  ["{{ config(a='}}') }} select 2", ' select 2'],
  ["{{ config(a={'b': {'c': 1}}) }} select 3", ' select 3'],
])('templates that open alike go on in their own ways: %j', (text, sql) => {
  const macros = '{% macro config(a) %}{% endmacro %}';
  expect([text, `${text}0`].map((each) => renderText(each, { macros }).sql)).toEqual([sql, `${sql}0`]);
});
