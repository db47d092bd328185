select
    id as page_view_id,
    session_id,
    customer_id,
    path,
    coalesce(utm_source, 'direct') as traffic_source,
    viewed_at
from {{ source('shop', 'page_views') }}
