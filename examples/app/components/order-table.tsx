'use client';

import { useEffect, useState } from 'react';

interface Order {
  order_id: number;
  ordered_at: string;
  order_total: string;
  customer_name: string;
  email: string;
}

export function OrderTable({ status }: { status: string }) {
  const [orders, setOrders] = useState<Order[]>([]);
  useEffect(() => {
    void fetch(`/api/orders?status=${status}`)
      .then((response) => response.json())
      .then(setOrders);
  }, [status]);

  return (
    <table>
      <tbody>
        {orders.map((order) => (
          <tr key={order.order_id}>
            <td>{order.ordered_at}</td>
            <td>
              <a href={`mailto:${order.email}`}>{order.customer_name}</a>
            </td>
            <td>{order.order_total}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
