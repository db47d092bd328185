import type { Files } from '../support/temporary';

/** A repository that defines one table, and knows nothing of what uses it. */
export const CUSTOMERS_SQL = `create table customers as
select id,
       lower(email) as email,
       country
from signups;
`;

export const WAREHOUSE_PROJECT: Files = {
  'headwater.yml': 'version: 1\ndialect: postgres\n',
  'customers.sql': CUSTOMERS_SQL,
  'report.sql': 'select address\nfrom mart.contacts;\n',
};

/** The database: that table built, and a view and a query that exist nowhere else. */
export const WAREHOUSE_DATABASE = [
  'create table signups (id int, email text, country text)',
  "comment on table signups is 'Form posts from the website'",
  CUSTOMERS_SQL,
  'create schema mart',
  "create view mart.contacts as select email as address from customers where country = 'NZ'",
  'create view mart.countries as select distinct country from customers',
  'select id from customers where email is null',
  'select id from customers where email is null',
];
