select
    cast(ordered_at as date) as order_date,
    channel,
    count(*) as orders,
    sum(order_total - refunded_amount) as net_revenue
from {{ ref('orders') }}
where status <> 'cancelled'
group by 1, 2
