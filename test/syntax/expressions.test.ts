import { describe, expect, test } from 'vitest';
import type { DialectName } from '../../src/dialect/dialect';
import { named, selectOf, show } from './support';

type Row = [DialectName, string, string];

const expressionOf = (sql: string, dialect?: DialectName) => selectOf(`select ${sql}`, dialect)?.items[0]?.expression;

describe.each<[string, Row[]]>([
  [
    'operators',
    [
      ['ansi', 'a or b and not c = d + e * -f', '(or a (and b (not (= c (+ d (* e (- f)))))))'],
      ['ansi', 'a - b - c + (d + e)', '(+ (- a b c) (+ d e))'],
      ['ansi', 'a != b', '(<> a b)'],
      ['tsql', 'a ! = b or a ! < b or a < = b', '(or (<> a b) (>= a b) (<= a b))'],
      ['ansi', 'a not between 1 and 2 and b is not null', '(and (not between a 1 2) (is not null b))'],
      ['ansi', 'a not in (1, 2) or a = some (select 1)', '(or (not in a 1 2) (= any a list-query))'],
      ['snowflake', "a ilike any ('x', 'y') escape '^'", "(ilike any a 'x' 'y' '^')"],
      ['mysql', 'a <=> b', '(is not distinct from a b)'],
      ['postgres', "a ?| b and c at time zone 'utc' @@ d", "(and (?| a b) (@@ (at time zone c 'utc') d))"],
      ['ansi', '((select 1) + 2)', '(+ scalar-query 2)'],
    ],
  ],
  [
    'date parts',
    [
      ['snowflake', 'datediff(day, day, month)', 'datediff(<day>, day, month)'],
      ['snowflake', "date_trunc('month', day)", "date_trunc('month', day)"],
      ['databricks', 'datediff(day, month)', 'datediff(day, month)'],
      ['databricks', 'datediff(day, a, b)', 'datediff(<day>, a, b)'],
      ['bigquery', 'date_diff(day, b, DAY)', 'date_diff(day, b, <day>)'],
      ['bigquery', 'date_trunc(month, week(monday))', 'date_trunc(month, <week(monday)>)'],
      ['postgres', 'date_trunc(day, a)', 'date_trunc(day, a)'],
      ['ansi', 'extract(year from day)', 'extract(<year>, day)'],
      ['mysql', 'interval a + 1 day', '(interval (+ a 1) <day>)'],
      ['ansi', "interval '1 day' + interval", "(+ (interval '1 day') interval)"],
    ],
  ],
  [
    'words that are values',
    [
      ['ansi', 'current_date', '<current_date>'],
      ['postgres', 'user', '<user>'],
      ['snowflake', 'user', 'user'],
      ['bigquery', '"a"', "'a'"],
      ['snowflake', '"a"', 'a'],
      ['snowflake', 'end - start', '(- end start)'],
      ['databricks', 'coalesce(order, group)', 'coalesce(order, group)'],
    ],
  ],
  [
    'casts',
    [
      ['ansi', 'CAST(a AS NUMERIC( 10,2 ))', 'a::numeric(10, 2)'],
      ['ansi', "date '2020-01-01'", "'2020-01-01'::date"],
      ['postgres', 'a::timestamp(3) with time zone[]', 'a::timestamp(3) with time zone[]'],
      ['tsql', 'convert(varchar(10), a, 120)', 'a::varchar(10)'],
      ['mysql', 'convert(a, char)', 'a::char'],
      ['databricks', 'cast(a as array<struct<b:int>>)', 'a::array<struct<b:int>>'],
    ],
  ],
  [
    'paths and lambdas',
    [
      ['snowflake', 'v:a."b c"[0]::string', 'v[a/b c/0]::string'],
      ['postgres', "j -> 'a' #>> '{b,c}'", 'j[a/b/c]'],
      ['mysql', "j ->> '$.a.b'", 'j[a/b]'],
      ['bigquery', 'xs[safe_offset(i)].b', 'xs[i/b]'],
      ['duckdb', "f(j -> 'k', x -> x + 1)", 'f(j[k], x => (+ x 1))'],
      ['snowflake', 'filter(xs, x int -> x > y)', 'filter(xs, x => (> x y))'],
      ['duckdb', '[x * 2 for x in xs]', 'list_transform(xs, x => (* x 2))'],
      ['snowflake', "{'k': a}", 'struct(k: a)'],
      ['bigquery', 'struct(a as k)', 'struct(k: a)'],
    ],
  ],
  [
    'special calls',
    [
      ['ansi', 'substring(a from 1 for b)', 'substring(a, 1, b)'],
      ['ansi', 'position(a in b)', 'position(a, b)'],
      ['tsql', "json_object('k': a null on null)", "json_object('k', a)"],
      ['snowflake', 'f(input => a)', 'f(input: a)'],
    ],
  ],
  [
    'placeholders',
    [
      ...['?', ':x', '$1', '${x}', '@x', '&x', '{{ x }}', '%s', '%(x)s'].map((text): Row => [
        'postgres',
        text,
        `param(${text})`,
      ]),
      ['snowflake', 't.$2', '#2'],
      ['postgres', 'a % s', '(% a s)'],
    ],
  ],
])('%s', (_, rows) => {
  test.each(rows)('%s: %s', (dialect, sql, expected) => {
    expect(show(expressionOf(sql, dialect))).toBe(expected);
  });
});

test('an aggregate keeps its order, filter and window', () => {
  const sql = 'f(distinct a order by b desc) ignore nulls filter (where c) over (w partition by d ROWS  1 PRECEDING)';
  expect(expressionOf(sql)).toMatchObject({
    distinct: true,
    orderBy: [{ descending: true }],
    modifiers: 'ignore nulls',
    filter: { name: named('c') },
    over: { base: { text: 'w' }, partitionBy: [{ name: named('d') }], frame: 'rows 1 preceding' },
  });
});

test('a star keeps its modifiers', () => {
  expect(expressionOf("t.* ilike 'a%' exclude b replace (1 as c) rename d as e", 'snowflake')).toMatchObject({
    qualifier: named('t'),
    pattern: { syntax: 'ilike', text: 'a%' },
    exclude: [{ name: named('b') }],
    replace: [{ name: { text: 'c' } }],
    rename: [{ from: { text: 'd' }, to: { text: 'e' } }],
  });
});
