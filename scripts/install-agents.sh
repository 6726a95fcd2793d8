#!/bin/sh
# Installs the four built-in agents for test/real-agents, at the versions in fixtures/agents/real/package.json.
set -eu
pins=$(cd "$(dirname "$0")/../fixtures/agents/real" && pwd)/package.json
folder=${COPPICE_TEST_AGENTS:-${XDG_CACHE_HOME:-$HOME/.cache}/coppice-test-agents}
if cmp -s "$pins" "$folder/installed.json"; then exit 0; fi

mkdir -p "$folder"
cd "$folder"
rm -f installed.json
cp "$pins" package.json
npm install --ignore-scripts --no-audit --no-fund --no-package-lock
# These two link their binary in an install script, which may start it: so that gets no network and no home.
mkdir -p home
unshare --net --map-root-user env -i HOME="$PWD/home" PATH="$PATH" npm rebuild @anthropic-ai/claude-code opencode-ai
cp package.json installed.json
