import { expect, test } from 'vitest';
import { toVerbatimSource } from '../../src/text/fragment';
import { brief, hostOf } from './host';

function statements(text: string, path = 'job.py') {
  return hostOf({ [path]: text })
    .queries(path)
    .flatMap(({ fragment }) => brief(fragment.sql).split(/ ?; ?/).filter(Boolean));
}

function placeOf(word: string, text: string, path: string) {
  const [{ fragment }] = hostOf({ [path]: text }).queries(path);
  const start = fragment.sql.indexOf(word);
  return toVerbatimSource(fragment, { start, end: start + word.length })?.start;
}

const SOURCE = `# Databricks notebook source
dbutils.widgets.text("catalog", "main")

# COMMAND ----------

# MAGIC %md
# MAGIC select a from prose

# COMMAND ----------

# DBTITLE 1,Load
# MAGIC %sql
# MAGIC select a,
# MAGIC   needle from \${catalog}.s.t

# COMMAND ----------

# spark.sql("select a from commented")
display(spark.sql("select b from u"))
`;

test.each(['\n', '\r\n'])('reads the cells of a source notebook (%j)', (lineEnd) => {
  const text = SOURCE.replaceAll('\n', lineEnd);
  expect(statements(text)).toEqual(['select a, needle from main.s.t', 'select b from u']);
  expect(placeOf('needle', text, 'job.py')).toBe(text.indexOf('needle'));
});

test('reads the code cells of a Jupyter notebook, and maps into its JSON', () => {
  const cells = [
    { cell_type: 'markdown', source: ['%sql\n', 'select a from prose'] },
    {
      source: ['%%sql\n', 'select "a"\n', 'from t'],
      cell_type: 'code',
      outputs: [{ source: 'x', text: ['%sql select 1'] }],
    },
    { cell_type: 'code', source: 'spark.sql("select \\"x\\",\\n needle from u")' },
  ];
  const text = JSON.stringify({ cells, metadata: {} }, null, 1);
  expect(statements(text, 'job.ipynb')).toEqual(['select "a" from t', 'select "x", needle from u']);
  expect(placeOf('needle', text, 'job.ipynb')).toBe(text.indexOf('needle'));
  expect(statements(text.slice(0, text.indexOf('needle')), 'job.ipynb')).toEqual(['select "a" from t']);
});

test.each([
  [
    'db = "main"\nt = f"{db}.t"\nspark.sql(f"""select {cols} from {t} where a > {n}""")',
    ['select ? from main.t where a > :p1'],
  ],
  ['q = ("select a "\n  "from {}.t").format("x")\nq += " limit 1"\nspark.sql(q)', ['select a from x.t limit 1']],
  ['spark.sql("select a from %s.t" % "x")', ['select a from x.t']],
  ['dbutils.widgets.text("db", "x")\ndb = dbutils.widgets.get("db")\nspark.sql("use " + db)', ['use x']],
  [
    'df = spark.sql("select a from t")\ndf.write.mode("overwrite").saveAsTable("u")',
    ['select a from t', 'create or replace table u as select a from t'],
  ],
  [
    'a = spark.table("t")\nb = a.join(spark.read.table("u"), "id")\nb.write.mode("append").saveAsTable("v")',
    ['select ? from t', 'select ? from u', 'insert into v select ? from t, u'],
  ],
  [
    'spark.sql("select a from t").drop("a").createOrReplaceTempView("v")',
    ['select a from t', 'create or replace temporary view v as select ? from (select a from t )'],
  ],
  ['plt.table("t")\nprint("spark.sql(x)")', []],
])('reads %j', (code, expected) => {
  expect(statements(code)).toEqual(expected);
});

test('a cell that is open in the editor is read in its own language', () => {
  const cell = 'vscode-notebook-cell:/job.ipynb#W0';
  expect(statements('with a as (select 1) select * from a', cell)).toEqual(['with a as (select 1) select * from a']);
  expect(statements('with lock as held:\n  spark.sql("select a from t")', cell)).toEqual(['select a from t']);
  expect(statements('import os', cell)).toEqual([]);
});
