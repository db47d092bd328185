semantic_models:
  - name: sales
    model: ref('orders')
    defaults:
      agg_time_dimension: ordered_at
    entities:
      - name: sale
        type: primary
        expr: order_id
      - name: customer
        type: foreign
        expr: customer_id
    dimensions:
      - name: ordered_at
        type: time
        type_params:
          time_granularity: day
      - name: channel
        type: categorical
    measures:
      - name: net_sales
        agg: sum
        expr: order_total - refunded_amount

metrics:
  - name: net_sales
    label: Net sales
    type: simple
    type_params:
      measure: net_sales

  - name: web_sales
    label: Net sales on the website
    type: simple
    type_params:
      measure: net_sales
    filter: "{{ Dimension('sale__channel') }} = 'web'"
