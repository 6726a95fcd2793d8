#!/bin/sh
# Uses one build with several Nodes, since code that V8 stored under one patch release crashes another.
# By default: the oldest that engines allows, two neighbouring patch releases, and the newest.
set -eu
cd "$(dirname "$0")/.."
oldest=$(node -p 'require("./package.json").engines.node.slice(2)')
[ $# -gt 0 ] || set -- "nodejs=$oldest" nodejs=20.20.2 nodejs=20.20.1 nodejs

for package in "$@"; do
  bin=$(scripts/conda-program.sh "$package")
  node scripts/use-build.js "$bin/node"
done
