-- For the agency that models our churn: everything about a customer but who they are.
select
    {{ columns_except(ref('customers'), ['customer_name', 'email']) }},
    {{ dbt.hash('email') }} as email_hash
from {{ ref('customers') }}
