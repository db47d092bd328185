-- Hover a column, such as net_revenue. Then edit the query and watch the panel follow.
with paid_orders as (
    select id, customer_id, amount_cents / 100.0 as amount
    from shop.orders
    where status = 'paid'
),

refunds as (
    select order_id, sum(amount_cents) / 100.0 as refunded
    from shop.refunds
    group by order_id
)

select
    c.country,
    count(distinct o.customer_id) as customers,
    sum(o.amount - coalesce(r.refunded, 0)) as net_revenue
from paid_orders as o
join shop.customers as c on c.id = o.customer_id
left join refunds as r on r.order_id = o.id
group by c.country
