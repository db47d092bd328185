{% snapshot product_prices %}

{{ config(schema='snapshots', unique_key='product_id', strategy='timestamp', updated_at='updated_at') }}

select product_id, list_price, unit_cost, updated_at
from {{ ref('stg_products') }}

{% endsnapshot %}
