import { picture } from './picture.ts';
import { World } from './world.ts';

/** A headless session in the worktree "task", whose agent runs its prompts as shell scripts. */
export async function startTurns(world = new World()) {
  world.addShellAgent();
  const { key, worktree } = await world.call('sessions.create', { worktree: true, worktreeName: 'task' });
  const { id, path } = worktree;
  return {
    world,
    id,
    path,
    key,
    sh: (script) => world.sh(script, path),
    send: (message) => world.call('sessions.send', { key, message, wait: true }),
    turns: async () => (await world.call('worktrees.turns', { id })).turns,
    rewind: (params = {}) => world.call('worktrees.rewind', { id, ...params }),
    undo: () => world.call('worktrees.undo', { id }),
    held: () => heldIn(world, path),
  };
}

/** What a checkpoint promises to give back. Reflogs only grow, and git has no empty folders. */
export function heldIn(world, folder) {
  const files = Object.entries(picture(world, folder).files).filter(([, file]) => !/^40\d\d\d /.test(file));
  const git = world.sh(
    `git ls-files --stage -v; git --no-optional-locks status --porcelain=v2 --branch -uall
    cd "$(git rev-parse --git-dir)"; grep -rs '' MERGE_HEAD MERGE_MSG CHERRY_PICK_HEAD rebase-* | LC_ALL=C sort`,
    folder,
  );
  return { files: Object.fromEntries(files), git: git.split('\n') };
}
