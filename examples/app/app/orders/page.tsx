import { OrderTable } from '@/components/order-table';

export default function OrdersPage() {
  return (
    <main>
      <h1>Shipped orders</h1>
      <OrderTable status="shipped" />
    </main>
  );
}
