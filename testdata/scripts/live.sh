#!/usr/bin/env bash
# Runs the whole loop against a real Ollama and a real llama-server, each on a port
# and a home of its own. A model may fail: what must hold is that a task which was
# not applied leaves every byte as it was.
#
#   MODEL    an Ollama model, or owner/name of a Hugging Face model in safetensors
#   THREADS  how many threads each server may use
set -euo pipefail
# shellcheck source=model-server.sh
. "$(dirname "$0")/model-server.sh"

model=${MODEL:-$usual_ollama_model}
threads=${THREADS:-}
quantize=
failed=0
mkdir -p "$scratch/home" "$cache/weights"
# Nothing but this script says which model is asked.
unset LLM_ENDPOINT LLM_MODEL LLM_API_KEY
export XDG_CONFIG_HOME=$scratch/home/.config

need() {
  have "$1" && return
  say "Installing $(install_plan "$2")"
  install_server "$2"
}

# fetch sets source to something that Ollama can make a model from.
fetch() {
  say "Fetching $model into $cache/weights, unless it is there"
  case $model in
  */*)
    local file
    quantize=q8_0
    source=$cache/weights/$model
    mkdir -p "$source"
    for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
      [ -f "$source/$file" ] && continue
      curl -fL -# -o "$source/partial" "https://huggingface.co/$model/resolve/main/$file"
      mv "$source/partial" "$source/$file"
    done
    ;;
  *)
    source=$model
    ollama show "$model" >/dev/null 2>&1 || ollama pull "$model"
    ;;
  esac
}

change_the_contract() { node scripts/field.js add age number >/dev/null; }

# Two faults, neither of them a bracket, comma or quote, so that no rule repairs it.
break_a_job() {
  local job
  job=$(sed -e 's/const keywords = /const keywords := /' -e 's/return { /return => { /' jobs/enricher.js)
  echo "$job" >jobs/enricher.js
}

# scenario SERVER CHANGE makes the change in a fresh copy, and lets mechanic answer it.
scenario() {
  local project=$scratch/$1-$2 status=0
  echo "-- ${2//_/ }"
  "$scripts/copy-example.sh" "$project"
  (cd "$project" && "$2")
  cp -Rp "$project" "$project.before"
  "$mechanic" -C "$project" fix --yes --no-rules --json >"$project.json" 2>"$project.log" || status=$?
  if [ $status -gt 1 ]; then
    cat "$project.log"
    return 1
  fi
  node "$scripts/live-report.js" "$project"
}

# exercise SERVER runs everything against the server started last, then stops it.
exercise() {
  local server=$pid
  export LLM_ENDPOINT=$endpoint
  echo "== $1 with $model"
  probe_model || failed=1
  (cd "$checkout" && go test -tags live -run Live -count 1 ./internal/model/llm) || failed=1
  scenario "$1" change_the_contract || failed=1
  scenario "$1" break_a_job || failed=1
  stop "$server"
}

need ollama ollama
need llama-server llama.cpp

start_ollama HOME="$scratch/home" OLLAMA_MODELS="$cache/weights/ollama"
fetch
printf '%s\n' "FROM $source" ${threads:+"PARAMETER num_thread $threads"} >"$scratch/Modelfile"
ollama create live -f "$scratch/Modelfile" ${quantize:+--quantize "$quantize"} 2>>"$scratch/ollama.log" ||
  die "Ollama could not import $model: see $scratch/ollama.log"
weights=$(ollama show --modelfile live | sed -n 's/^FROM //p' | sed -n 1p)
export LLM_MODEL=live
exercise ollama

# The same weights, under the name that users give for whatever is loaded.
HOME=$scratch/home start_llama --model "$weights" --alias "$model" --ctx-size 8192 ${threads:+--threads "$threads"}
export LLM_MODEL=default
exercise llama-server

say "Prompts, replies and logs are in $scratch"
exit $failed
