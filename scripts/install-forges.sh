#!/bin/sh
# Installs gh and glab from conda-forge for the tests of pull requests, at the versions in fixtures/forges/programs.txt.
set -eu
cd "$(dirname "$0")"
xargs -n 1 ./conda-program.sh <../fixtures/forges/programs.txt >/dev/null
