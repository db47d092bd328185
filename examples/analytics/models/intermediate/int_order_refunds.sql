select
    payments.order_id,
    sum(refunds.amount) as refunded_amount
from {{ ref('stg_refunds') }} as refunds
inner join {{ ref('stg_payments') }} as payments using (payment_id)
group by payments.order_id
