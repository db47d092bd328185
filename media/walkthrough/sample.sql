-- Hover net_revenue, then try an edit.
with paid as (
    select id, buyer_id, cents / 100.0 as amount
    from sample.ticket_sales
    where status = 'paid'
),

refunded as (
    select sale_id, sum(cents) / 100.0 as amount
    from sample.ticket_refunds
    group by sale_id
)

select
    b.country,
    count(distinct p.buyer_id) as buyers,
    sum(p.amount - coalesce(r.amount, 0))
        as net_revenue
from paid as p
join sample.ticket_buyers as b on b.id = p.buyer_id
left join refunded as r on r.sale_id = p.id
group by b.country
