select
    id as product_id,
    sku,
    name as product_name,
    category,
    {{ cents_to_dollars('price_cents') }} as list_price,
    {{ cents_to_dollars('cost_cents') }} as unit_cost,
    updated_at
from {{ source('shop', 'products') }}
