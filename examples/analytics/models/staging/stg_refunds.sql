select
    id as refund_id,
    payment_id,
    coalesce(reason, 'unknown') as reason,
    {{ cents_to_dollars('amount_cents') }} as amount,
    created_at as refunded_at
from {{ source('billing', 'refunds') }}
