# shellcheck shell=bash
# Sourced by the demo's scripts and live.sh: a scratch folder, and servers that end with the script.
# It keeps to bash 3.2, which is what macOS has.

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
checkout=$(cd "$scripts/../.." && pwd)
mechanic=$checkout/bin/mechanic
cache=${XDG_CACHE_HOME:-$HOME/.cache}/mechanic
PATH=$PATH:$cache/llama.cpp/bin:$cache/ollama/bin

say() { printf '%s\n' "$@" >&2; }
have() { command -v "$1" >/dev/null; }
die() {
  say "$@"
  exit 2
}

[ -x "$mechanic" ] || die "$mechanic is missing: run make build"
have git || die 'git is needed: install it and try again'
node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null || die 'Node 20 or later is needed: see https://nodejs.org'

# The best open coding model that leaves this machine room to work, as each server names it. All are Apache-2.0.
memory=$(node -p 'Math.round(os.totalmem() / 2 ** 30)')
if [ "$memory" -ge 30 ]; then
  usual_ollama_model=qwen3.6:35b-a3b usual_llama_model=unsloth/Qwen3.6-35B-A3B-GGUF:UD-Q4_K_M usual_model_size='about 24 GB'
elif [ "$memory" -ge 15 ]; then
  usual_ollama_model=qwen3.5:9b usual_llama_model=unsloth/Qwen3.5-9B-GGUF:Q4_K_M usual_model_size='about 7 GB'
else
  usual_ollama_model=qwen3.5:4b usual_llama_model=unsloth/Qwen3.5-4B-GGUF:Q4_K_M usual_model_size='about 3 GB'
fi

temporary=${TMPDIR:-/tmp}
scratch=$(mktemp -d "${temporary%/}/mechanic.XXXXXX")
export MECHANIC_STATE_DIR=$scratch/state MECHANIC_TRUST=1
started=

# start LOG COMMAND… runs a command in the background until stop, and sets pid.
start() {
  local log=$1
  shift
  "$@" </dev/null >>"$log" 2>&1 &
  pid=$!
  started="$started $pid"
}

# stop PID… ends what start started.
stop() {
  local one
  for one; do
    kill "$one" 2>/dev/null || true
    wait "$one" 2>/dev/null || true
    started="$started "
    started=${started/ $one / }
  done
}

stop_all() {
  # shellcheck disable=SC2086 # a list of numbers
  stop $started
}
# Signals are left untrapped: bash would put a trap off until the console ends, which
# in a closed pane it never would. It runs this one for them too.
trap stop_all EXIT

free_port() {
  node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })'
}

# await URL LOG returns once URL answers, or fails if the process started last ends first.
await() {
  until curl -fs --noproxy '*' --max-time 5 -o /dev/null "$1"; do
    if ! kill -0 "$pid" 2>/dev/null; then
      say "It stopped. The end of $2:" "$(tail -n 5 "$2")"
      return 1
    fi
    sleep 0.3
  done
}

# start_ollama [NAME=VALUE…] sets endpoint, and points the ollama command at it. Both servers take port, or else a free one.
start_ollama() {
  OLLAMA_HOST=127.0.0.1:${port:-$(free_port)}
  export OLLAMA_HOST
  endpoint=http://$OLLAMA_HOST
  start "$scratch/ollama.log" env OLLAMA_NO_CLOUD=1 "$@" ollama serve
  await "$endpoint/api/version" "$scratch/ollama.log"
}

# start_llama ARGUMENT… sets endpoint.
start_llama() {
  local port=${port:-$(free_port)}
  endpoint=http://127.0.0.1:$port
  start "$scratch/llama-server.log" llama-server --host 127.0.0.1 --port "$port" --parallel 1 "$@"
  await "$endpoint/health" "$scratch/llama-server.log"
}

# probe_model asks mechanic, which knows the user's config, whether it has a model to use.
probe_model() {
  local report
  mkdir -p "$scratch/probe"
  echo '{"probes": [{"name": "model", "kind": "model"}]}' >"$scratch/probe/contracts.config.json"
  report=$("$mechanic" -C "$scratch/probe" probes --json) || true
  node -e 'const [{ state, detail }] = JSON.parse(process.argv[1]).probes;
    console.log(`model probe: ${state}, ${detail}`);
    process.exitCode = state === "ok" ? 0 : 1' "$report" 2>/dev/null
}

# installer names the package manager that install would use, and fails if there is none.
installer() {
  local one
  for one in brew micromamba mamba conda; do
    have "$one" && echo "$one" && return
  done
  return 1
}

# install_plan PACKAGE says what install would do.
install_plan() {
  case $(installer) in
  brew) echo "$1, from Homebrew" ;;
  *) echo "$1, from conda-forge, into $cache/$1" ;;
  esac
}

install_server() {
  case $(installer) in
  brew) brew install "$1" ;;
  '') say "Install $1 first: there is no Homebrew or conda here to do it." && return 1 ;;
  *) "$(installer)" create -y -p "$cache/$1" --override-channels -c conda-forge "$1" ;;
  esac
}
