import { expect, test } from 'vitest';
import { hostObject } from '../../src/jinja';
import { fuzz } from '../fuzz/jinja-cases';
import { renderText } from './check';

test('no value leads to a JavaScript property', () => {
  const subjects = [
    "''",
    '[]',
    '{}',
    '()',
    '1',
    'set([])',
    'range',
    'namespace()',
    'host',
    'm',
    'modules',
    'modules.re',
    'modules.datetime.date.today()',
  ];
  for (const subject of subjects) {
    for (const name of [
      'constructor',
      '__proto__',
      'prototype',
      'toString',
      'length',
      '__class__',
      'typeName',
      'call',
    ]) {
      const text = `{% set v = ${subject} %}{{ v.${name} is defined or v['${name}'] is defined or v | attr('${name}') is defined }}`;
      expect(
        renderText(text, { globals: { host: hostObject('host', {}) }, macros: '{% macro m() %}{% endmacro %}' }).sql,
        text,
      ).toBe('False');
    }
  }
  expect(renderText('{{ 1 | constructor }}{{ 1 is toString }}{{ constructor() }}').problems).toHaveLength(3);
});

test.each([
  ['{{ forever() }}', 'more than 100 deep'],
  ['{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}', 'too many steps'],
  ['{{ range(10 ** 9) }}', 'no range() of more than'],
  ["{{ 'x' * 10 ** 9 }}", 'million characters'],
  ['{{ [1] * 10 ** 9 }}', 'million items'],
  ["{% for i in range(999) %}{{ 'x' * 99999 }}{% endfor %}", 'million characters'],
  ['{{ doubled([1], 60) }}', /too many steps|million characters/],
  ['{{ doubled([1], 60) == doubled([1], 60) }}', 'too many steps'],
  ["{{ modules.re.match('(a+)+$', 'a' * 60 ~ '!') }}", 'too many steps'],
  ['{{ modules.itertools.permutations(range(30)) }}', 'too many steps'],
  [`{{ ${'1 + '.repeat(50_000)}1 }}`, 'nested too deeply'],
])('a runaway is one problem, and the rest renders (%#)', (runaway, message) => {
  const macros = `{% macro forever() %}{{ forever() }}{{ forever() }}{% endmacro %}
    {% macro doubled(l, n) %}{{ return(doubled([l, l], n - 1) if n else l) }}{% endmacro %}`;
  const { sql, problems } = renderText(`a ${runaway} {{ 'b' }}`, { macros });
  expect(sql).toBe('a ? b');
  expect(problems).toHaveLength(1);
  expect(problems[0].code).toBe('jinja-limit');
  expect(problems[0].message).toMatch(message);
});

test.each([`{{ ${'('.repeat(9999)} }}`, '{% if true %}'.repeat(9999)])(
  'deep nesting is a syntax error (%#)',
  (text) => {
    expect(renderText(text).problems.some(({ message }) => message.includes('nested more than 100 deep'))).toBe(true);
  },
);

test('a short seeded run of the fuzzer finds nothing', () => {
  expect(fuzz(1, (count) => count < 1500)).toMatchObject({ count: 1500, failures: [] });
});
