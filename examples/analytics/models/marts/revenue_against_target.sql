with monthly as (
    select cast(date_trunc('month', order_date) as date) as month, sum(net_revenue) as net_revenue
    from {{ ref('daily_revenue') }}
    group by 1
)

select
    monthly.month,
    monthly.net_revenue,
    targets.target_revenue,
    round(100 * monthly.net_revenue / targets.target_revenue, 1) as percent_of_target
from monthly
inner join {{ ref('revenue_targets') }} as targets on targets.month = monthly.month
