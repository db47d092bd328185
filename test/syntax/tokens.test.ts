import { expect, test } from 'vitest';
import type { DialectName } from '../../src/dialect/dialect';
import { DIALECTS } from '../../src/dialect/dialects';
import { quoteName, quoteStoredName } from '../../src/syntax/quote-name';
import { tokenize } from '../../src/syntax/tokenize';
import { columnsIn, parseValid, tablesIn } from './support';

test.each<[DialectName, string, string[]]>([
  ['postgres', `"a""b" 'it''s' E'x\\'y' $t$ $$ $t$`, ['quoted a"b', "string it's", "string x'y", 'string  $$ ']],
  ['databricks', '"text" `a``b` 10L 1st', ['string text', 'quoted a`b', 'number 10L', 'word 1st']],
  ['bigquery', `'''a'b''' r"\\d" # note`, ["string a'b", 'string \\d']],
  ['tsql', `[a]]b] N'x' #t @v`, ['quoted a]b', 'string x', 'word #t', 'parameter @v']],
  ['snowflake', 'file:///a/*.csv @s/a--b // note', ['string file:///a/*.csv', 'parameter @s/a--b']],
  ['postgres', 'a /* x /* y */ z */ <-1', ['word a', 'symbol <', 'symbol -', 'number 1']],
  ['mysql', 'a /* x /* y */ b', ['word a', 'word b']],
  [
    'ansi',
    '${env}_t {{ x }} {% if a %} {# b #} 1..2',
    ['dynamic ${env}_t', 'parameter {{ x }}', 'number 1', 'symbol ..', 'number 2'],
  ],
])('%s splits %s', (dialect, sql, expected) => {
  expect(tokenize(sql, DIALECTS[dialect]).map(({ kind, text }) => `${kind} ${text}`)).toEqual(expected);
});

test('a token has its span and its word in lower case', () => {
  expect(tokenize(' SELECT "From"', DIALECTS.ansi)).toMatchObject([
    { start: 1, end: 7, value: 'select' },
    { start: 8, end: 14, value: '' },
  ]);
});

test('byte-order marks, no-break spaces, lone CRs and any script in names', () => {
  const statements = parseValid('\uFEFFselect\u00a0名前, 😀 -- note\rfrom\u3000té');
  expect([columnsIn(statements), tablesIn(statements)]).toEqual([['名前', '😀'], ['té']]);
});

test.each<[DialectName, string]>([
  ['tsql', 'select a from t\nGO 2\n:setvar x 1\nselect b from u'],
  ['postgres', "\\set x 'it\nselect a from t \\gset\ncopy x from stdin;\n1\to'clock\n\\.\nselect b from u"],
  ['snowflake', "!set quiet=true\nselect a from t;\n!print it's done\nselect b from u"],
  ['mysql', 'source x.sql\nDELIMITER $$\nselect a from t$$\nDELIMITER ;\nselect b from u'],
  [
    'databricks',
    "select a from t\n-- COMMAND ----------\n%python\nprint('x)\n-- COMMAND ----------\n-- MAGIC %md it's\n-- COMMAND ----------\n-- MAGIC %sql\n-- MAGIC select b from u",
  ],
])('%s client commands end a statement and are skipped', (dialect, sql) => {
  expect(tablesIn(parseValid(sql, dialect))).toEqual(['t', 'u']);
});

test('names are quoted only when they must be', () => {
  const { snowflake, tsql, databricks } = DIALECTS;
  expect(['total', 'order', 'a"b'].map((name) => quoteName(snowflake, name))).toEqual(['total', '"order"', '"a""b"']);
  expect([quoteName(tsql, 'a]b'), quoteName(databricks, 'a b')]).toEqual(['[a]]b]', '`a b`']);
  expect(['TOTAL', 'Total'].map((name) => quoteStoredName(snowflake, name))).toEqual(['TOTAL', '"Total"']);
});
