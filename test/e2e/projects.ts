/** Small workspaces that the command-line, extension-host and workbench tests share. */

const REVENUE_SQL = `with paid as (
    select id, customer_id, amount_cents / 100 as amount
    from raw.charges
    where status = 'paid'
)
select c.country, sum(p.amount) as total
from paid as p
join raw.customers as c on c.id = p.customer_id
group by c.country
`;

export const SQL_FOLDER = {
  'revenue.sql': REVENUE_SQL,
  'signups.sql': 'select signed_up_at as joined from raw.accounts\n',
  'notes.txt': 'Not SQL.\n',
};

export const DBT_PROJECT = {
  'dbt_project.yml': 'name: shop\nprofile: shop\nvars:\n  divisor: 100\n',
  'profiles.yml': `shop:
  target: dev
  outputs:
    dev: { type: postgres, dbname: shop, schema: dev }
    prod: { type: snowflake, database: shop, schema: analytics }
`,
  'models/sources.yml': 'version: 2\nsources:\n  - name: raw\n    tables:\n      - name: charges\n',
  'models/payments.sql': `select id, amount_cents / {{ var('divisor') }} as amount\nfrom {{ source('raw', 'charges') }}\n`,
  'models/revenue.sql': `select sum(amount) as total\nfrom {{ ref('payments') }}\n`,
};
