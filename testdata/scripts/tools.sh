#!/usr/bin/env bash
# Installs the real programs that the tests run against, unless they are there already.
set -euo pipefail
cd "$(dirname "$0")/../tools"

have() { command -v "$1" >/dev/null 2>&1; }
have_postgres() { have initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || compgen -G '/opt/homebrew/opt/postgresql*/bin/initdb' >/dev/null; }

missing=()
have git || missing+=(git)
have tmux || missing+=(tmux)
have python3 || missing+=(python3)
python3 -m pip --version >/dev/null 2>&1 || [ "$(uname)" != Linux ] || missing+=(python3-pip)
have_postgres || missing+=(postgresql)
if [ "$(uname)" = Linux ]; then
  have bwrap || missing+=(bubblewrap)
  have pgrep || missing+=(procps)
  have npm || missing+=(nodejs npm)
else
  have npm || missing+=(node)
fi

if [ ${#missing[@]} -gt 0 ]; then
  echo "installing ${missing[*]}"
  if have apt-get; then
    sudo=""
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
  elif have brew; then
    brew install "${missing[@]}"
  else
    echo "there is neither apt-get nor brew: install ${missing[*]} and run this again" >&2
    exit 1
  fi
fi

if ! cmp -s package-lock.json node_modules/.installed; then
  npm ci --no-audit --no-fund
  cp package-lock.json node_modules/.installed
fi

# Language servers that npm does not have. conda-forge's gopls saves minutes of compiling.
gopls=0.20.0 ty=0.0.28
servers="${XDG_CACHE_HOME:-$HOME/.cache}/mechanic/gopls-$gopls-ty-$ty"
if [ ! -x "$servers/bin/gopls" ] || [ ! -x "$servers/bin/ty" ]; then
  if have micromamba; then
    micromamba create -q -y --no-deps -p "$servers" -c conda-forge "gopls=$gopls" "ty=$ty"
  else
    python3 -m pip install -q --target "$servers" "ty==$ty"
    GOBIN="$servers/bin" go install "golang.org/x/tools/gopls@v$gopls"
  fi
fi
ln -sf "$servers/bin/gopls" "$servers/bin/ty" node_modules/.bin/

ruff=0.17.8 mypy=2.5.0
checkers="${XDG_CACHE_HOME:-$HOME/.cache}/mechanic/ruff-$ruff-mypy-$mypy"
if [ ! -x "$checkers/run-mypy" ]; then
  python3 -m pip install -q --upgrade --target "$checkers" "ruff==$ruff" "mypy==$mypy"
  cp "$checkers/bin/mypy" "$checkers/run-mypy" # Python finds the packages that are beside a script
fi
ln -sf "$checkers/bin/ruff" node_modules/.bin/
ln -sf "$checkers/run-mypy" node_modules/.bin/mypy

pytest=9.2.0
runner="${XDG_CACHE_HOME:-$HOME/.cache}/mechanic/pytest-$pytest"
if [ ! -x "$runner/run-pytest" ]; then
  python3 -m pip install -q --upgrade --target "$runner" "pytest==$pytest"
  cp "$runner/bin/pytest" "$runner/run-pytest"
fi
ln -sf "$runner/run-pytest" node_modules/.bin/pytest

# mechanic's own tools, which the tests share: see testenv.ToolsCache.
go run -trimpath ../../cmd/mechanic tools install >/dev/null
