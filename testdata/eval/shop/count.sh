#!/usr/bin/env bash
# usage: count.sh [STATUS]
# Counts the orders that have a status, by default those that are paid.
set -eu

status=${1:-paid}
count=$(grep -c "\"status\": \"$status\"" orders.json || true)
echo "$status: $count"
