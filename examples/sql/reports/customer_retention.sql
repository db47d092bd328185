-- Which sign-up cohorts come back, and what are they worth? One row per cohort and region.
with paid_orders as (
    select order_id, customer_id, ordered_at, order_total, refunded_amount
    from analytics.orders
    where status in ('shipped', 'delivered')
),

sequenced as (
    select
        order_id,
        customer_id,
        ordered_at,
        order_total - refunded_amount as net_revenue,
        row_number() over (partition by customer_id order by ordered_at) as order_number,
        ordered_at - lag(ordered_at) over (partition by customer_id order by ordered_at) as time_since_last_order
    from paid_orders
),

order_margins as (
    select
        items.order_id,
        sum(items.margin) as margin,
        bool_or(products.category = 'subscription') as has_subscription
    from analytics.order_items as items
    inner join analytics.products as products on products.product_id = items.product_id
    group by items.order_id
),

first_touch as (
    select customer_id, traffic_source
    from (
        select
            customer_id,
            traffic_source,
            row_number() over (partition by customer_id order by started_at) as visit_number
        from analytics.sessions
        where customer_id is not null
    ) as visits
    where visit_number = 1
),

customer_history as (
    select
        sequenced.customer_id,
        count(*) as orders,
        sum(sequenced.net_revenue) as net_revenue,
        sum(order_margins.margin) as margin,
        bool_or(order_margins.has_subscription) as ever_subscribed,
        min(sequenced.time_since_last_order) filter (where sequenced.order_number = 2) as time_to_second_order
    from sequenced
    left join order_margins on order_margins.order_id = sequenced.order_id
    group by sequenced.customer_id
),

cohorts as (
    select
        date_trunc('month', customers.signed_up_at)::date as cohort_month,
        customers.region,
        count(*) as customers,
        count(*) filter (where history.time_to_second_order <= interval '90 days') as returned_in_90_days,
        count(*) filter (where history.ever_subscribed) as subscribers,
        count(*) filter (where first_touch.traffic_source = 'newsletter') as from_newsletter,
        coalesce(sum(history.net_revenue), 0) as net_revenue,
        coalesce(sum(history.margin), 0) as margin
    from analytics.customers as customers
    left join customer_history as history on history.customer_id = customers.customer_id
    left join first_touch on first_touch.customer_id = customers.customer_id
    where not exists (
        select 1
        from raw.refunds as refunds
        inner join raw.payments as payments on payments.id = refunds.payment_id
        inner join raw.orders as orders on orders.id = payments.order_id
        where orders.customer_id = customers.customer_id and refunds.reason = 'fraud'
    )
    group by 1, 2
)

select
    cohort_month,
    region,
    customers,
    round(100.0 * returned_in_90_days / customers, 1) as retention_percent,
    round(100.0 * subscribers / customers, 1) as subscriber_percent,
    from_newsletter,
    round(net_revenue / customers, 2) as revenue_per_customer,
    round(100 * margin / nullif(net_revenue, 0), 1) as margin_percent,
    net_revenue / customers > (select avg(net_revenue) from customer_history) as above_average
from cohorts
where customers >= 10
order by cohort_month desc, region;
