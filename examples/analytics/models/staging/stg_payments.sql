select
    id as payment_id,
    order_id,
    method as payment_method,
    {{ cents_to_dollars('amount_cents') }} as amount,
    created_at as paid_at
from {{ source('billing', 'payments') }}
where status = 'captured'
