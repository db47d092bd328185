import { MARTS, pool } from '@/lib/db';

export async function GET(request: Request): Promise<Response> {
  const status = new URL(request.url).searchParams.get('status') ?? 'shipped';
  const { rows } = await pool.query(
    `select
        orders.order_id,
        orders.ordered_at,
        orders.order_total,
        customers.customer_name,
        customers.email
    from ${MARTS}.orders
    inner join ${MARTS}.customers on customers.customer_id = orders.customer_id
    where orders.status = $1
    order by orders.ordered_at desc
    limit 50`,
    [status],
  );
  return Response.json(rows);
}
