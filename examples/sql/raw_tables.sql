-- The tables that the shop and the payment provider load every night.
create schema if not exists raw;

create table raw.customers (
    id               integer primary key,
    first_name       text not null,
    last_name        text not null,
    email            text not null,
    phone            text,
    country_code     char(2) not null,
    marketing_opt_in boolean not null default false,
    created_at       timestamp not null,
    updated_at       timestamp not null
);

comment on column raw.customers.email is 'As typed at sign-up. Personal data.';

create table raw.products (
    id          integer primary key,
    sku         text not null,
    name        text not null,
    category    text not null,
    price_cents integer not null,
    cost_cents  integer not null,
    updated_at  timestamp not null
);

create table raw.orders (
    id             integer primary key,
    customer_id    integer not null references raw.customers (id),
    status         text not null,
    channel        text not null,
    shipping_cents integer not null,
    is_test        boolean not null default false,
    ordered_at     timestamp not null,
    shipped_at     timestamp
);

create table raw.order_lines (
    id               integer primary key,
    order_id         integer not null references raw.orders (id),
    product_id       integer not null references raw.products (id),
    quantity         integer not null,
    unit_price_cents integer not null,
    discount_cents   integer not null default 0
);

create table raw.payments (
    id           integer primary key,
    order_id     integer not null references raw.orders (id),
    method       text not null,
    status       text not null,
    amount_cents integer not null,
    created_at   timestamp not null
);

create table raw.refunds (
    id           integer primary key,
    payment_id   integer not null references raw.payments (id),
    reason       text,
    amount_cents integer not null,
    created_at   timestamp not null
);

create table raw.page_views (
    id          bigint primary key,
    session_id  text not null,
    customer_id integer,
    path        text not null,
    utm_source  text,
    viewed_at   timestamp not null
);
