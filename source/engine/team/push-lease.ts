import type { RemoteBranch } from '../../git/counterpart.ts';
import type { Git } from '../../git/git.ts';
import { isAncestor } from '../../git/history.ts';
import { askRemote, fetchRefs } from '../../git/network.ts';
import { describeLacking, pushAddressOf } from '../../git/push.ts';
import { readReflog } from '../../git/reflog.ts';
import { HEADS, resolveCommit } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { count, someOf } from '../../model/text.ts';
import { divergenceOf, readTips } from '../branches/divergence.ts';
import { overNetwork } from '../branches/network.ts';
import type { Context } from '../core/context.ts';
import { idsIn } from '../snapshots/pins.ts';

/** The commit that a push would meet. The last fetch does not count: an editor may fetch at any time. */
export async function askPushTarget(context: Context, git: Git, { remote, branch }: RemoteBranch) {
  const address = await pushAddressOf(git, remote);
  const tips = await overNetwork(context, remote, 'question', (signal) =>
    askRemote(git, address, [HEADS + branch], signal),
  );
  return tips.get(HEADS + branch);
}

/** `theirs`, if the push must replace it, and may. Refuses if it has a commit that this worktree never had. */
export async function commitToReplace(
  context: Context,
  entry: Entry,
  git: Git,
  { remote, branch, tip, theirs }: RemoteBranch & { tip: string; theirs: string },
): Promise<string | undefined> {
  if (!(await resolveCommit(git, theirs))) {
    const address = await pushAddressOf(git, remote);
    await overNetwork(context, remote, 'transfer', (signal) =>
      fetchRefs(git, address, [HEADS + branch], signal),
    );
  }
  if (await isAncestor(git, theirs, tip)) return undefined;
  const foreign = await describeLacking(git, theirs, [tip, ...(await formerTips(entry, git, branch))]);
  if (foreign.length > 0) {
    // A rebase would copy onto the branch whatever it has taken from its target since.
    const { fork } = await divergenceOf(context, entry, tip, await readTips(context, entry.commonDir));
    const how = (await isAncestor(git, fork, theirs)) ? '--rebase' : '--no-rebase';
    throw new CoppiceError(
      'refused',
      `"${entry.name}" was not pushed: ${remote}/${branch} has ${count(foreign.length, 'commit')} that this worktree never had (${someOf(foreign, 3)}).`,
      `Run "git pull ${how} ${remote} ${branch}" in the worktree, then push again.`,
    );
  }
  context.notify(
    'info',
    `Replacing ${theirs.slice(0, 8)} on ${remote}, which "${entry.name}" has rewritten.`,
  );
  return theirs;
}

/** HEAD's reflog alone has what was only looked at, and the branch's has what it was in other checkouts. */
async function formerTips(entry: Entry, git: Git, branch: string): Promise<string[]> {
  const [ofHead, ofBranch] = await Promise.all([
    readReflog(git, entry.adminDir, 'HEAD'),
    readReflog(git, entry.commonDir, HEADS + branch),
  ]);
  // A row's message may name any commit, such as the one that a rebase went onto.
  const tipsIn = (reflog: string) => idsIn(reflog.replace(/\t.*/g, ''));
  const here = new Set(tipsIn(ofHead));
  return [...new Set(tipsIn(ofBranch))].filter((id) => here.has(id)).concat(entry.pushed ?? []);
}
