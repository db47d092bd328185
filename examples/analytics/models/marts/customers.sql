with customers as (
    select * from {{ ref('stg_customers') }}
),

history as (
    select * from {{ ref('int_customer_orders') }}
)

select
    customers.customer_id,
    customers.first_name || ' ' || customers.last_name as customer_name,
    customers.email,
    countries.country_name,
    countries.region,
    customers.marketing_opt_in,
    customers.signed_up_at,
    history.last_ordered_at,
    coalesce(history.order_count, 0) as order_count,
    coalesce(history.lifetime_value, 0) as lifetime_value,
    case
        when history.lifetime_value >= {{ var('vip_threshold') }} then 'vip'
        when history.order_count > 1 then 'returning'
        when history.order_count = 1 then 'new'
        else 'prospect'
    end as segment
from customers
left join history on history.customer_id = customers.customer_id
left join {{ ref('countries') }} as countries on countries.country_code = customers.country_code
