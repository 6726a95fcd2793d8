import fs from 'node:fs';
import { join } from 'node:path';

/** All that a person or git can see of a checkout, in a form that compares and diffs well. */
export function picture(world, folder) {
  const files = {};
  const visit = (path: Buffer) => {
    const stats = fs.lstatSync(path);
    const content = stats.isSymbolicLink()
      ? fs.readlinkSync(path, 'latin1')
      : stats.isFile()
        ? fs.readFileSync(path, 'latin1')
        : '';
    files[path.toString('latin1').slice(Buffer.byteLength(folder))] = `${stats.mode.toString(8)} ${content}`;
    for (const name of stats.isDirectory() ? fs.readdirSync(path, 'buffer') : []) {
      if (String(name) !== '.git') visit(Buffer.concat([path, Buffer.from('/'), name]));
    }
  };
  visit(Buffer.from(join(folder)));
  const git = world.sh(
    `export GIT_OPTIONAL_LOCKS=0
    git ls-files --stage -v; git ls-files --resolve-undo
    git status --porcelain=v2 --branch -uall --ignore-submodules=none; git status -uno | sed -n '1,/^$/p'
    git rev-parse -q --verify HEAD >/dev/null && git reflog --date=raw --no-abbrev HEAD --
    git rev-parse -q --verify HEAD >/dev/null && git symbolic-ref -q HEAD && git reflog --date=raw --no-abbrev "$(git symbolic-ref HEAD)" --
    git sparse-checkout list 2>/dev/null || true
    git for-each-ref refs/bisect refs/worktree refs/rewritten
    cd "$(git rev-parse --git-dir)"
    grep -rs '' ORIG_HEAD MERGE_* *_HEAD BISECT_* rebase-* sequencer config.worktree | LC_ALL=C sort`,
    folder,
  );
  return { files, git: git.split('\n') };
}
