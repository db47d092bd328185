sources:
  - name: shop
    description: The shop's own database, copied every night.
    schema: raw
    tables:
      - name: customers
        description: One row per account.
        columns:
          - name: id
            data_tests: [unique, not_null]
          - name: email
            description: As typed at sign-up.
            config:
              tags: [pii]
          - name: phone
            config:
              tags: [pii]
      - name: products
      - name: orders
      - name: order_lines
      - name: page_views

  - name: billing
    description: The payment provider's export.
    schema: raw
    tables:
      - name: payments
      - name: refunds
