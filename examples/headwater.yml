version: 1

# What no parser sees.
assets:
  - name: Newsletter reach
    kind: dashboard
    owner: Marketing
    link: https://bi.example.com/dashboards/newsletter-reach
    properties:
      refreshed: daily
    upstream:
      - asset: marketing.newsletter_audience
        columns:
          - { from: email, to: subscriber }
          - segment

# email and phone are tagged in analytics/models/staging/sources.yml.
tags:
  apply:
    - tag: pii
      asset: raw.customers
      columns: [first_name, last_name]
