import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyzeSql } from '../../src';
import { querySql, randomQuery } from '../impact/oracle/query';
import { Random } from '../impact/oracle/random';
import { lineageLines } from './check';

const schema = { one: ['id', 'a', 'b'], two: ['id', 'c', 'd'], three: ['e', 'f', 'a'] };
const relations = Object.entries(schema).map(([name, columns]) => ({ name, columns }));
const queries = fc.integer().map((seed) => querySql(randomQuery(new Random(seed), relations)));
const schemas = fc.constantFrom({ dialect: 'postgres', schema }, { dialect: 'postgres' });
const seeded = { seed: 7, numRuns: 400 };

test('renaming aliases and CTEs leaves lineage unchanged', () => {
  fc.assert(
    fc.property(queries, schemas, (sql, options) => {
      const renamed = sql.replace(/\b(?:cte_)?[xys]\b/g, (alias) => `other_${alias}`);
      expect(lineageLines(renamed, options)).toEqual(lineageLines(sql, options));
    }),
    seeded,
  );
});

test('a pass-through CTE leaves lineage unchanged', () => {
  // Several stars over unknown tables come out of a CTE as one.
  const edges = (lines: string[]) =>
    new Set(
      lines.flatMap((line) =>
        line
          .split(/ <- ?|, /)
          .slice(1)
          .map((source) => `${line.split(' ')[0]} ${source}`),
      ),
    );
  fc.assert(
    fc.property(queries, schemas, (sql, options) => {
      expect(edges(lineageLines(`with passed as (${sql}) select * from passed`, options))).toEqual(
        edges(lineageLines(sql, options)),
      );
    }),
    seeded,
  );
});

test('no prefix or token deletion of a query throws, and problems stay inside the text', () => {
  fc.assert(
    fc.property(queries, schemas, fc.nat(), (sql, options, pick) => {
      const tokens = sql.split(/\b/);
      for (const text of [sql.slice(0, pick % sql.length), tokens.toSpliced(pick % tokens.length, 1).join('')]) {
        for (const { start, end } of analyzeSql(text, options).problems)
          expect(start >= 0 && start <= end && end <= text.length).toBe(true);
      }
    }),
    seeded,
  );
});

test('long chains, stacked diamonds and wide unions are traced', () => {
  const steps = (count: number, step: (n: number) => string) =>
    Array.from({ length: count }, (_, n) => step(n)).join(', ');
  const chain = `with c0 as (select * from t), ${steps(5000, (n) => `c${n + 1} as (select * from c${n})`)} select a from c5000`;
  const diamonds = `with c0 as (select a from t), ${steps(40, (n) => `c${n + 1} as (select l.a + r.a as a from c${n} l, c${n} r)`)} select a from c40`;
  const starDiamonds = `with c0 as (select * from t), ${steps(40, (n) => `c${n + 1} as (select * from c${n} l, c${n} r)`)} select a from c40`;
  expect(lineageLines(chain)).toEqual(['a <- t.a']);
  expect(lineageLines(diamonds)).toEqual(['a <- t.a transformation']);
  expect(lineageLines(starDiamonds)).toEqual(['a <- t.a']);
  const union = Array.from({ length: 5000 }, (_, n) => `select a from t${n}`).join(' union all ');
  expect(analyzeSql(union).outputs[0]?.columns[0]?.sources).toHaveLength(5000);
});

test('a schema that is changed between calls is read again', () => {
  const schema: Record<string, string[]> = { t: ['a'] };
  const names = (table: string) =>
    analyzeSql(`select * from ${table}`, { schema }).outputs[0]?.columns.map(({ name }) => name);
  expect(names('t')).toEqual(['a']);
  schema.t![0] = 'b';
  schema.u = ['c'];
  expect([names('t'), names('u')]).toEqual([['b'], ['c']]);
});

test('a run of NATURAL JOINs is traced up to a limit, and refused past it', () => {
  const joined = (count: number) =>
    analyzeSql(`select a from t${' natural join u'.repeat(count)}`, { schema: { t: ['a'], u: ['a'] } });
  expect(joined(100).problems).toEqual([]);
  expect(joined(101).problems).toMatchObject([{ code: 'unsupported', message: expect.stringContaining('Split it') }]);
});
