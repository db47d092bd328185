import { PGlite } from '@electric-sql/pglite';
import { afterAll, expect, test } from 'vitest';
import { open } from './support';

const database = new PGlite();
afterAll(() => database.close());

/** The copied query names just these CTEs, and PostgreSQL gives these rows for it. */
async function checkCopy(text: string, ctes: string[], rows: object[]) {
  const { service, at } = open(text, { dialect: 'postgres' });
  const { sql } = service.queryUpToCte(at)!;
  expect([...sql.matchAll(/("[^"]+"|\w+)(?:\(\w+\))? as \(/g)].map(([, name]) => name)).toEqual(ctes);
  expect((await database.query(sql)).rows).toEqual(rows);
}

test('takes only the CTEs that are needed, subqueries included', () =>
  checkCopy(
    `with a as (select 1 as x), unused as (select 1 / 0), b as (select 1 as y),
      c as (select x $0from a where x in (select y from b)), later as (select * from c) select * from later`,
    ['a', 'b', 'c'],
    [{ x: 1 }],
  ));

test('works from a use of the CTE, and keeps its quotes', () =>
  checkCopy('with "My Step" as (select 1 as x) select * from "My $0Step"', ['"My Step"'], [{ x: 1 }]));

test('keeps RECURSIVE', () =>
  checkCopy(
    'with recursive n(i) as (select 1 union all select i + 1 from n where i < 2), $0m as (select max(i) from n) select 1',
    ['n', 'm'],
    [{ max: 2 }],
  ));

test('lifts a nested CTE out, and nests one that shadows another', () =>
  checkCopy(
    'with a as (select 1 as x), b as (with $0a as (select x + 1 as x from a) select * from a) select * from b',
    ['a', 'a'],
    [{ x: 2 }],
  ));

test('keeps what an unused nested CTE reads', () =>
  checkCopy(
    'with a as (select 1 as x), $0b as (with idle as (select x from a) select 2 as y) select 1',
    ['a', 'b', 'idle'],
    [{ y: 2 }],
  ));

test('renders Jinja, and brings in the ephemeral models that it reads', () =>
  checkCopy(
    `--- models/base.sql\n{{ config(materialized='ephemeral') }} select 2 as x
--- models/other.sql\n{{ config(materialized='ephemeral') }} select 3 as x
--- models/m.sql
with $0a as (select x * {{ 1 + 2 }} as x from {{ ref('base') }}), b as (select * from {{ ref('other') }}) select * from a, b`,
    ['__dbt__cte__base', 'a'],
    [{ x: 6 }],
  ));

test('gives nothing outside a CTE', () => {
  const { service, at } = open('with a as (select 1 as x) select $01');
  expect(service.queryUpToCte(at)).toBeNull();
});
