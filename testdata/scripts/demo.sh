#!/usr/bin/env bash
# Opens the console on a scratch copy of the example stack, with its API and jobs running.
set -euo pipefail
# shellcheck source=model-server.sh
. "$(dirname "$0")/model-server.sh"

project=$scratch/people-stack
"$scripts/copy-example.sh" "$project"
mkdir -p "$project/var/log"
start "$project/var/log/error.log" node "$project/periodic-scheduler.js"
port=$(free_port)
export EXAMPLE_API_URL=http://127.0.0.1:$port
start "$project/var/log/api.log" env PORT="$port" node "$project/api/server.js"
await "$EXAMPLE_API_URL/health" "$project/var/log/api.log"

# A path that is the same every time is one that can be remembered, and documented.
ln -sfn "$project" "$checkout/bin/demo"
say '' "The example is running at $EXAMPLE_API_URL" '' "To start a cascade, run this in another terminal, in $checkout:" '' \
  '  node bin/demo/scripts/field.js add age number' '' \
  'It can also rename, retype and remove a field, all with no model: see bin/demo/README.md.' \
  'For a change that takes a model, run `make demo-model` there.' ''
# The console covers these lines, so give them time to be read.
if [ -t 0 ]; then read -r -t 10 -p 'The console opens in 10 seconds, or on Enter. ' || echo; fi

# The user's own database is no part of the example.
env -u DATABASE_URL "$mechanic" -C "$project"
say "The example's copy is still in $project"
