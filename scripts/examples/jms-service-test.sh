#!/usr/bin/env bash
# Tests a JMS service from outside. The service reads the queue orders, and publishes an invoice for each order to the
# topic invoices. A Spring Boot application finds the broker by itself.
#
#   mqsh serve --broker artemis -- ./jms-service-test.sh java -jar billing.jar
set -euo pipefail

"$@" >&2 &
service=$!
trap 'kill $service; wait $service || true' EXIT

mqsh run - <<'END'
wait --queue orders --consumers 1 --timeout 2m

# The tax office's subscription keeps the large invoices while it is away.
expect topic://invoices --durable audit --client-id tax --selector 'total >= 100' --create --none --timeout 1ms

# An order is invoiced.
expect topic://invoices --where '.json.order == 1' --timeout 1m -- mqsh send orders '{"id": 1, "total": 20}'
wait --queue orders --empty

# One that is due tomorrow waits apart from the ready ones. The test need not wait for it.
send orders '{"id": 2, "total": 500}' --delay 24h
queue list --pattern orders --columns name,messages_ready,messages_scheduled
expect topic://invoices --where '.json.order == 2' --timeout 1m -- mqsh move orders orders --scheduled
wait --queue orders --empty

# The service comes back after losing its connection.
fault drop
expect topic://invoices --where '.json.order == 3' --timeout 1m -- mqsh send orders '{"id": 3, "total": 30}'

# Only the large invoice waits for the tax office.
peek topic://invoices --durable audit
END
