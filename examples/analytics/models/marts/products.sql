select
    products.product_id,
    products.sku,
    products.product_name,
    products.category,
    products.list_price,
    coalesce(sum(items.quantity), 0) as units_sold,
    coalesce(sum(items.revenue), 0) as revenue
from {{ ref('stg_products') }} as products
left join {{ ref('order_items') }} as items on items.product_id = products.product_id
group by 1, 2, 3, 4, 5
