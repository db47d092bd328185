export const REVENUE = `with orders as (select * from shop.orders),
paid as (
  select o.customer_id, sum(p.cents) / 100 as amount
  from orders o
  left join shop.payments p on p.order_id = o.id
  where o.status = 'paid'
    and o.customer_id not in (select id from shop.staff where active)
  group by o.customer_id
),
regions as (select distinct id, upper(region) as region from shop.customers)
select r.region, paid.customer_id as customer, paid.amount, rank() over (order by paid.amount) as place
from paid join regions r on r.id = paid.customer_id
order by place limit 10`;

export const SCRIPT = `create temporary table recent as select id, total from shop.orders;
insert into mart.totals select r.id, r.total from recent r join shop.customers c on c.id = r.id;
insert into mart.totals select id, total from shop.archive;`;

export const PIPELINE = `
--- models/marts/revenue.sql
{{ config(materialized='table') }}
select id, $0amount * 2 as doubled from {{ ref('payments') }}
--- models/staging/charges.sql
select id, cents, status from raw.charges
--- models/staging/payments.sql
select id, cents / 100 as amount from {{ ref('charges') }} where status = 'paid'
--- models/marts/report.sql
{{ config(materialized='table') }}
select sum(doubled) as total from {{ ref('revenue') }}
--- models/marts/unrelated.sql
select 1 as one from raw.other`;

export const HOSTILE_NAMES = [
  '<img src=x onerror=alert(1)>',
  '](command:workbench.action.quit)',
  '=1+1',
  '</script><!--',
];

export const HOSTILE = `with "${HOSTILE_NAMES[0]}" as (
  select a as "${HOSTILE_NAMES[2]}", 'x"\\y' || b as "${HOSTILE_NAMES[3]}" from "${HOSTILE_NAMES[1]}" where c = '<b>%%{init}&amp;'
)
select "${HOSTILE_NAMES[2]}", "${HOSTILE_NAMES[3]}" from "${HOSTILE_NAMES[0]}"`;
