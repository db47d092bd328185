{{ config(materialized='incremental', unique_key='session_id', on_schema_change='append_new_columns') }}

select
    session_id,
    max(customer_id) as customer_id,
    min(traffic_source) as traffic_source,
    min(viewed_at) as started_at,
    count(*) as page_views,
    bool_or(path = '/checkout/done') as converted
from {{ ref('stg_page_views') }}
group by session_id
{% if is_incremental() %}
having max(viewed_at) >= (select max(started_at) from {{ this }})
{% endif %}
