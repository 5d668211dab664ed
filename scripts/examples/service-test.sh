#!/usr/bin/env bash
# Tests a service from outside: starts it, gives it an order twice, and checks what it publishes.
#
#   mqsh serve --definitions shop.json -- ./service-test.sh
set -euo pipefail

# Put your own service here; it finds the broker in AMQP_URL. This one invoices each order that it is given.
mqsh queue create invoices
mqsh reply orders '{"invoice_for": {{.json.id}}}' --template --to invoices >/dev/null &
service=$!
trap 'kill $service && wait $service' EXIT

mqsh wait --queue orders --consumers 1

# The stand-in is not idempotent, so a duplicate shows as two invoices. A service that is would pass --count 1 --exactly.
mqsh fault duplicate --count 1
mqsh expect invoices --count 2 --where '.json.invoice_for == 7' \
    -- mqsh send -e shop -k order.placed '{"id": 7}'

mqsh wait --queue orders --empty
