-- Runs monthly: picks lapsed customers for a win-back email, with an offer on the coffee that they bought most.
create schema if not exists marketing;

create table if not exists marketing.win_back_list (
    customer_id       integer primary key,
    email             text,
    greeting          text,
    favourite_product text,
    discount_percent  integer,
    listed_on         date
);

create temporary table lapsed as
select customer_id, customer_name, email, lifetime_value
from analytics.customers
where marketing_opt_in and last_ordered_at < current_date - interval '120 days';

create temporary table favourites as
select distinct on (orders.customer_id)
    orders.customer_id,
    items.product_name
from analytics.order_items as items
inner join analytics.orders as orders on orders.order_id = items.order_id
where orders.customer_id in (select customer_id from lapsed)
group by orders.customer_id, items.product_name
order by orders.customer_id, sum(items.quantity) desc;

delete from marketing.win_back_list where customer_id in (select customer_id from lapsed);

insert into marketing.win_back_list (customer_id, email, greeting, favourite_product, discount_percent, listed_on)
select
    lapsed.customer_id,
    lapsed.email,
    'Hello ' || split_part(lapsed.customer_name, ' ', 1),
    favourites.product_name,
    case when lapsed.lifetime_value >= 500 then 20 else 10 end,
    current_date
from lapsed
left join favourites on favourites.customer_id = lapsed.customer_id;

drop table favourites;
drop table lapsed;
