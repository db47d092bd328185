select
    id as customer_id,
    first_name,
    last_name,
    lower(trim(email)) as email,
    country_code,
    marketing_opt_in,
    created_at as signed_up_at
from {{ source('shop', 'customers') }}
