select
    customer_id,
    count(*) as order_count,
    sum(order_total) as lifetime_value,
    min(ordered_at) as first_ordered_at,
    max(ordered_at) as last_ordered_at
from {{ ref('orders') }}
where status <> 'cancelled'
group by customer_id
