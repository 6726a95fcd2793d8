/** Commits what `work` changes on top of origin's branch, else its main, and pushes that to `ref`. */
export function colleague(world, branch, work, ref = `refs/heads/${branch}`) {
  return world.sh(`rm -rf "$ROOT/other"; git clone -q "$ROOT/origin.git" "$ROOT/other"; cd "$ROOT/other"
    git checkout -q ${branch} 2>/dev/null || git checkout -qb ${branch}
    ${work}; git add -A; git commit -qm theirs; git push -q origin HEAD:${ref}; git rev-parse HEAD`);
}

export const onOrigin = (world, command) => world.sh(command, `${world.root}/origin.git`);

/** What a call was refused with. */
export const refusal = (call) =>
  call.then(
    (result) => ({ unexpectedly: result }),
    ({ code, message, hint }) => ({ code, text: `${message} ${hint}` }),
  );
