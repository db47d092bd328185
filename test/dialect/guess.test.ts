import { expect, test } from 'vitest';
import { declaredDialect, guessDialect } from '../../src/dialect/guess';

test.each([
  ['-- dialect: snowflake\nselect 1', 'snowflake'],
  ['\uFEFF-- sqlfluff:dialect:sparksql', 'spark'],
  ['/* Dialect = T-SQL */', 'tsql'],
  ['-- dialect: klingon', undefined],
  ['select 1\n-- dialect: mysql', undefined],
])('%j declares %s', (text, name) => {
  expect(declaredDialect(text)?.name).toBe(name);
});

test.each([
  ['select iff(a, 1, 2) from t, lateral flatten(v)', 'snowflake'],
  ['-- Databricks notebook source\nselect 1', 'databricks'],
  ['select * from delta.`/a/b.c`', 'databricks'],
  ['select * from `my-project.d.t`', 'bigquery'],
  ['select a from [dbo].[t]\r\nGO\r\n', 'tsql'],
  ['create table t (a jsonb)', 'postgres'],
  ['create table t (a int) distkey (a)', 'redshift'],
  ['create table t (a int) engine = InnoDB', 'mysql'],
  ["select * from read_parquet('x')", 'duckdb'],
  ['select a from t', undefined],
  ["select 'iff(' -- lateral flatten(", undefined],
  ['select iff(a, 1, 2), safe_cast(b as date)', undefined],
])('%j is guessed to be %s', (text, name) => {
  expect(guessDialect(text)?.name).toBe(name);
});
