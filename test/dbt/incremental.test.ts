import { expect, test } from 'vitest';
import { fixture } from '../support/fixture';

const PROJECT = `
--- dbt_project.yml
name: shop
vars: {limit: 1, other: 2}
--- macros/cents.sql
{% macro cents(x) %}{{ x }} / 100{% endmacro %}
--- macros/unused.sql
{% macro unused() %}{% endmacro %}
--- models/a.sql
{{ config(materialized='table') }} select 1 as id, 2 as amount where true
--- models/b.sql
select {{ cents('amount') }} as dollars from {{ ref('a') }}
--- models/c.sql
select id from {{ ref('a') }} limit {{ var('limit') }}
--- models/d.sql
select {{ later() }} as x
--- models/e.sql
select 1 as y`;

test.each([
  ['a filter', 'models/a.sql', 'where true', 'where false', 1],
  ['a macro', 'macros/cents.sql', '100', '1000', 1],
  ['a macro that no model calls', 'macros/unused.sql', '%}{%', '%}x{%', 0],
  ['the definition of a macro that was missing', 'macros/unused.sql', 'unused', 'later', 1],
  ['a var', 'dbt_project.yml', 'limit: 1', 'limit: 5', 1],
  ['a var that no model reads', 'dbt_project.yml', 'other: 2', 'other: 3', 0],
  ['an alias', 'models/a.sql', "materialized='table'", "alias='z'", 3],
])('editing %s analyses only the models that depend on it', (_, path, before, after, expected) => {
  const { workspace, files } = fixture(PROJECT);
  workspace.setBuffer(path, files[path]!);
  workspace.graph();
  const analysed = workspace.stats.analysed;
  workspace.setBuffer(path, files[path]!.replace(before, after));
  workspace.graph();
  expect(workspace.stats.analysed - analysed).toBe(expected);
});
