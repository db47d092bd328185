models:
  - name: stg_customers
    columns:
      - name: customer_id
        data_tests: [unique, not_null]
      - name: email
        description: Trimmed and in lower case.
        data_tests: [not_null]

  - name: stg_orders
    description: Real orders; those placed by our own tests are left out.
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: status
        description: "{{ doc('order_status') }}"
