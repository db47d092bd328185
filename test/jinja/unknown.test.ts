import { expect, test } from 'vitest';
import { HostFunction, hostFunction, TemplateError, toText, Unknown } from '../../src/jinja';
import { textOf } from '../../src/text/span';
import { renderText } from './check';

const live = new Unknown('Only the warehouse knows.', 'Connect to it.');
const raise = new HostFunction('raise', ([message]) => {
  throw new TemplateError(toText(message));
});

function withRefs(text: string, macros = '') {
  const refs: string[] = [];
  const ref = hostFunction('ref', ['name'], ([name = null]) => (refs.push(toText(name)), toText(name)));
  return {
    refs,
    ...renderText(text, {
      macros,
      globals: { live, ref, raise, exceptions: new Map([['raise_compiler_error', raise]]) },
    }),
  };
}

test.each([
  ['{{ live.rows[0].name | upper + 1 }}', '?'],
  ["{{ ('a_' ~ live ~ '_b') | upper | replace('0', '1') }}", 'A_?_B'],
  ["{{ (['a'] + live) | join(', ') }}", 'a, ?'],
  ["{{ '-'.join('a' ~ live) }} {{ set([]).union('a' ~ live) | join }}", '? ?'],
  ["{{ '%s.%s' % ('s', live) }} {{ '{:>9}'.format(live) }}", 's.? ?'],
  [
    "{{ ('a' ~ live) == 'a' }} {{ ('a' ~ live) | length }} {{ ('a' ~ live)[:3] }} {{ ('a' ~ live).split('_') }}",
    '? ? ? ?',
  ],
  ["{{ 'a' in ['a', live] }} {{ 'b' in ['a', live] }}", 'True ?'],
  ["{% set d = {'a': 1} %}{% do d.update(live) %}{{ d.get('b', 0) }} {{ d.b }}", '? ?'],
  ["{{ modules.re.sub('[^a-z]', '', 'a' ~ live) }}", '?'],
  ["{{ 'x' if live else 'x' }} {{ 'x' if live else 'y' }}", 'x ?'],
  ['{{ [[live]] | wordwrap(1) }} {{ [live] | truncate(3) }}', '? ?'],
  ['{% if live %}{% set x = none %}{% endif %}{{ x }}', '?'],
  ['{% set a, b = live %}{{ b }}', '?'],
])('an Unknown spreads through %s', (template, expected) => {
  const { sql, problems, fragment } = withRefs(template);
  expect(sql).toBe(expected);
  expect(problems).toEqual([]);
  for (const hole of fragment.holes) expect(hole).toMatchObject({ reason: live.reason, remedy: live.remedy });
});

test('a hole sits at its expression, and the calls among its arguments are seen', () => {
  const text = "select {{ live.star(from=ref('a')) }} from {{ ref('b') }}";
  const { sql, refs, fragment, complete } = withRefs(text);
  expect([sql, refs, complete]).toEqual(['select ? from b', ['a', 'b'], false]);
  expect(textOf(text, fragment.holes[0].source)).toBe("{{ live.star(from=ref('a')) }}");
});

test('the block of an unknown macro still runs for its calls', () => {
  expect(withRefs("{% call live.wrap() %}{{ ref('a') }}{% endcall %}")).toMatchObject({ sql: '?', refs: ['a'] });
});

test('an undecidable if renders the branch that says most, and records both', () => {
  const text = "{% if live %}select null{% else %}select * from {{ ref('a') }}{% endif %}";
  const { sql, undecided, skipped, complete } = withRefs(text);
  expect([sql, complete]).toEqual(['select * from a', false]);
  expect(undecided).toEqual([{ span: { start: 0, end: 13 }, reason: live.reason, remedy: live.remedy }]);
  expect(skipped.map((span) => textOf(text, span))).toEqual(['select null']);
});

test('a guess passes over early exits, and its faults are not reported', () => {
  const macros = `{% macro m() %}{% if live %}{{ return('') }}{% endif -%}
    {% if live %}{{ exceptions.raise_compiler_error('no') }}{% endif %}body{% endmacro %}`;
  expect(withRefs('{{ m() }}{% if live %}{{ 1 / 0 }}{% endif %}', macros)).toMatchObject({
    sql: 'body?',
    problems: [],
  });
});

test('a condition that one side settles is no guess', () => {
  expect(withRefs('{% if live and false %}a{% elif live or true %}b{% endif %}')).toMatchObject({
    sql: 'b',
    complete: true,
  });
});

test('a loop over an Unknown runs once', () => {
  const { sql, undecided } = withRefs('{% for c in live %}sum(x) as {{ c }}{{ "," if not loop.last }}{% endfor %}');
  expect(sql).toBe('sum(x) as ?');
  expect(undecided).toHaveLength(1);
});

test('a fault is one problem at its call, and the rest renders', () => {
  const macros = "{% macro m() %}a {{ raise('bad input') }} {{ raise('again') }}{% endmacro %}";
  const { sql, faults } = withRefs('{% set x = nope(1) %}{{ x.y }} {{ m() }} end', macros);
  expect(sql).toBe('? a ? ? end');
  expect(faults).toEqual(['nope(1): "nope" is not defined.', 'm(): In m: bad input']);
});

test('the host may explain a missing name', () => {
  expect(renderText('{{ utils.star() }}{{ plain }}', { onMissing: () => live })).toMatchObject({
    sql: '?',
    problems: [],
  });
});
