#!/usr/bin/env bash
# Makes the one change to the demo that no rule can follow. If the demo's console would find
# no model, it first offers one that suits this machine, on the port where the console looks.
set -euo pipefail
# shellcheck source=model-server.sh
. "$(dirname "$0")/model-server.sh"

[ -d "$checkout/bin/demo/" ] || die 'The demo is not there: run make demo in another terminal first.'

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
  have $program || installer >/dev/null || die 'To have the demo start one, install Ollama, llama.cpp, Homebrew or micromamba.'
  say '' "For this machine's $memory GB of memory, the demo can run $program. It would download:"
  have $program || say "  $(install_plan $package)"
  say "  $model, from $hub ($usual_model_size, unless it is here already)" ''
  agreed 'Go ahead?' || { say 'Nothing was changed.' && exit; }

  have $program || install_server $package
  if [ $program = ollama ]; then
    ollama list >/dev/null 2>&1 || port=11434 start_ollama
    ollama pull "$model"
  else
    say "Fetching and loading the model, which takes some minutes the first time. The log is $scratch/llama-server.log"
    port=9931 start_llama -hf "$model" --ctx-size 16384
  fi
}

probe_model >/dev/null || offer_model
node "$checkout/bin/demo/scripts/field.js" require email
say 'Email is now required. The console shows the model at work.'
if [ -n "$started" ]; then
  say 'The model is served until you press Ctrl-C.'
  wait
fi
