#!/bin/sh
# Prints the bin folder of a conda-forge package, such as git=2.56, which it installs on first use.
set -eu
folder=${XDG_CACHE_HOME:-$HOME/.cache}/coppice/conda/$(printf %s "$1" | tr -c 'a-z0-9.' -)
if [ ! -e "$folder/installed" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed to install $1 from conda-forge, and is not on PATH." >&2
    exit 1
  fi
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$1" >&2
  touch "$folder/installed"
fi
echo "$folder/bin"
