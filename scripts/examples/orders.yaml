# The topology of docs/recipes.md: a shop whose strays and dead letters are kept.
exchanges:
  - {name: shop, type: topic, arguments: {alternate-exchange: strays}}
  - {name: strays, type: fanout}
queues:
  - name: billing
    arguments: {x-message-ttl: 3600000, x-dead-letter-exchange: '', x-dead-letter-routing-key: billing.dead}
  - {name: billing.dead}
  - {name: unrouted}
bindings:
  - {source: shop, destination: billing, routing_key: 'order.*'}
  - {source: strays, destination: unrouted}
