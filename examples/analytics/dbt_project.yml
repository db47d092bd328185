name: fernhill
version: 1.0.0
profile: fernhill

vars:
  payment_methods: [card, paypal, gift_card]
  vip_threshold: 500

models:
  fernhill:
    staging:
      +materialized: view
      +schema: staging
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
