#!/usr/bin/env bash
# usage: copy-example.sh DIR
# Makes DIR a project of its own: the example stack, its config, and one commit.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
project=${1:?usage: copy-example.sh DIR}

mkdir "$project"
cp -R "$checkout/testdata/example/." "$project"
rm -rf "${project:?}/var"
sed -e 's|"testdata/example"|"."|' -e 's|testdata/example/||g' "$checkout/contracts.config.json" >"$project/contracts.config.json"

# Without the user's signing key, hooks or identity, which a scratch commit has no use for.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
git -C "$project" -c init.defaultBranch=main init -q
git -C "$project" add .
git -C "$project" -c user.name=example -c user.email=example@example.com commit -q -m 'Add the example stack'
