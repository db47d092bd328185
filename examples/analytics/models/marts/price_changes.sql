select
    product_id,
    dbt_valid_from as changed_at,
    lag(list_price) over (partition by product_id order by dbt_valid_from) as old_price,
    list_price as new_price
from {{ ref('product_prices') }}
