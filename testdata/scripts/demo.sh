#!/usr/bin/env bash
# Opens the console on a scratch copy of the example stack, with its API and jobs running.
# LLM_ENDPOINT names a model server. Without it the demo looks for one, then offers to start one.
set -euo pipefail
# shellcheck source=model-server.sh
. "$(dirname "$0")/model-server.sh"

agreed() {
  local answer
  read -r -p "$1 [y/N] " answer || return 1
  case $answer in [yY] | [yY]es) ;; *) return 1 ;; esac
}

offer_model() {
  local package=llama.cpp program=llama-server model=$usual_llama_model hub=huggingface.co
  if have ollama; then
    package=ollama program=ollama model=$usual_ollama_model hub=ollama.com
  fi
  say 'No model server is running with a model to use.'
  if ! have $program && ! installer >/dev/null; then
    say 'To have the demo start one, install Ollama, llama.cpp, Homebrew or micromamba.'
    return 1
  fi
  say '' "The demo can run $program for as long as the console is open. It would download:"
  have $program || say "  $(install_plan $package)"
  say "  $model, from $hub ($usual_model_size, unless it is here already)" ''
  [ -t 0 ] && agreed 'Go ahead?' || return 1

  have $program || install_server $package || return 1
  if [ $program = ollama ]; then
    start_ollama && ollama pull "$model" || return 1
    export LLM_MODEL=$model
  else
    say "Fetching and loading the model, which takes some minutes the first time. The log is $scratch/llama-server.log"
    start_llama -hf "$model" --ctx-size 16384 || return 1
    export LLM_MODEL=default
  fi
  export LLM_ENDPOINT=$endpoint
}

if [ -z "${LLM_ENDPOINT:-}" ] && ! probe_model >/dev/null && ! offer_model; then
  stop_all
  say '' 'Going on without a model. Press e on a step to make its edit by hand.'
fi

export MECHANIC_TRUST=1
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
  'It can also rename, retype and remove a field: see bin/demo/README.md.' ''
# The console covers these lines, so give them time to be read.
if [ -t 0 ]; then read -r -t 10 -p 'The console opens in 10 seconds, or on Enter. ' || echo; fi

# The user's own database is no part of the example.
env -u DATABASE_URL "$mechanic" -C "$project"
say "The example's copy is still in $project"
