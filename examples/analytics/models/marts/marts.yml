models:
  - name: customers
    description: One row per customer, with what they have bought so far.
    config:
      meta:
        owner: growth@fernhill.example
    columns:
      - name: customer_id
        data_tests: [unique, not_null]
      - name: customer_name
        description: First and last name.
      - name: email
        description: Where receipts and campaigns go.
        data_tests:
          - unique:
              config:
                where: marketing_opt_in
      - name: lifetime_value
        description: The total of all orders that were not cancelled, in dollars, before refunds.
        data_tests: [not_negative]

  - name: orders
    description: One row per order, with its payments and refunds.
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: customer_id
        data_tests:
          - relationships:
              arguments:
                to: ref('customers')
                field: customer_id
      - name: status
        description: "{{ doc('order_status') }}"
        data_tests:
          - accepted_values:
              arguments:
                values: [placed, shipped, delivered, cancelled]
      - name: order_total
        description: Items after discounts, plus shipping, in dollars.

  - name: daily_revenue
    description: What finance closes the books on.
    config:
      contract:
        enforced: true
      meta:
        owner: finance@fernhill.example
    columns:
      - name: order_date
        data_type: date
      - name: channel
        data_type: text
      - name: orders
        data_type: bigint
      - name: net_revenue
        data_type: numeric(38, 2)

  - name: time_spine
    description: One row per day, for metrics.
    time_spine:
      standard_granularity_column: date_day
    columns:
      - name: date_day
        granularity: day

exposures:
  - name: weekly_trading
    label: Weekly trading
    type: dashboard
    url: https://bi.fernhill.example/dashboards/weekly-trading
    description: Reviewed every Monday.
    owner:
      name: Finance
      email: finance@fernhill.example
    depends_on:
      - ref('revenue_against_target')
      - ref('customers')
