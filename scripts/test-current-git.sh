#!/bin/sh
# Runs the tests that depend most on git's behaviour with a current git, and all that need one.
set -eu
cd "$(dirname "$0")/.."
PATH=$(scripts/conda-program.sh git=2.56):$PATH
git version

# Patterns are parts of paths, so that a test may move to another folder.
COPPICE_TEST_CURRENT_GIT=1 exec npx vitest run "$@" test/git/ \
  /create.test /git-state.test /conversion.test /baseline.test /removal.test /moved.test \
  /merge.test /conflicts.test /undo.test --exclude 'test/{tui,crash}/**' \
  $(grep -rlE 'testWithGit|hasGit' test --include '*.test.*')
