with lines as (
    select *, quantity * unit_price - discount as revenue
    from {{ ref('stg_order_lines') }}
)

select
    lines.order_line_id,
    lines.order_id,
    lines.product_id,
    products.product_name,
    lines.quantity,
    lines.revenue,
    lines.revenue - lines.quantity * products.unit_cost as margin
from lines
inner join {{ ref('stg_products') }} as products on products.product_id = lines.product_id
