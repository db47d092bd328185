with orders as (
    select * from {{ ref('stg_orders') }}
),

items as (
    select order_id, sum(quantity) as item_count, sum(revenue) as subtotal
    from {{ ref('order_items') }}
    group by order_id
)

select
    orders.order_id,
    orders.customer_id,
    orders.status,
    orders.channel,
    orders.ordered_at,
    {{ dbt.datediff('orders.ordered_at', 'orders.shipped_at', 'day') }} as days_to_ship,
    items.item_count,
    items.subtotal + orders.shipping_fee as order_total,
    payments.card_amount,
    payments.paypal_amount,
    payments.gift_card_amount,
    coalesce(payments.paid_amount, 0) as paid_amount,
    coalesce(refunds.refunded_amount, 0) as refunded_amount
from orders
inner join items on items.order_id = orders.order_id
left join {{ ref('int_order_payments') }} as payments on payments.order_id = orders.order_id
left join {{ ref('int_order_refunds') }} as refunds on refunds.order_id = orders.order_id
