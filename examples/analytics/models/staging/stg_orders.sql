select
    id as order_id,
    customer_id,
    status,
    channel,
    {{ cents_to_dollars('shipping_cents') }} as shipping_fee,
    ordered_at,
    shipped_at
from {{ source('shop', 'orders') }}
where not is_test
