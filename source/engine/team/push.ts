import { type GitConfig, setUpstream } from '../../git/config.ts';
import { pullRefOf, pushRemoteOf, remotesOf } from '../../git/counterpart.ts';
import { addedByUnpushed, pushBranch, type Refusal } from '../../git/push.ts';
import { branchTip, changeRefs, HEADS } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { PushResult } from '../../model/team.ts';
import { someOf } from '../../model/text.ts';
import { fromRaw, splitAtNul } from '../../system/raw-path.ts';
import { overNetwork, trackingRef } from '../branches/network.ts';
import { expectSound, gitIn, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { expectUnlocked } from '../core/leases.ts';
import { withRepository } from '../core/locks.ts';
import { currentEntry } from '../core/lookup.ts';
import { withPathsLocked } from '../core/operation.ts';
import { commitWork } from '../merge/commit-work.ts';
import { readRules } from '../merge/rules.ts';
import { readUncommitted, uncommittedError } from '../merge/uncommitted.ts';
import { environmentChanges } from '../setup/environment.ts';
import { provisionedPaths } from '../setup/provision.ts';
import { askPushTarget, commitToReplace } from './push-lease.ts';

/** Sends the worktree's branch to its own name on the push remote. `commit` is a message for uncommitted work. */
export function pushWorktree(
  context: Context,
  seen: Entry,
  request: { commit?: string } = {},
): Promise<PushResult> {
  return withPathsLocked(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'live');
    expectSound(entry);
    const [{ status, changed }, rules] = await Promise.all([
      readUncommitted(context, entry),
      readRules(context, entry),
    ]);
    const branch = expectPushable(context, entry, status.branch);
    const remote = expectRemote(rules.config, branch);
    if (changed.length > 0 && request.commit === undefined) throw uncommittedError(entry, changed);
    const runsHook = rules.hooksFor('pre-push').length > 0;
    const git = gitIn(context, entry)
      .withConfig(rules.hooksConfig)
      .withEnv(runsHook ? environmentChanges(context, entry) : {});
    // Asked first, so that a remote that cannot be reached changes nothing here.
    const theirs = await askPushTarget(context, git, { remote, branch });
    let tip = status.head ?? entry.baseCommit;
    if (changed.length > 0 && request.commit !== undefined) {
      expectUnlocked(context.layout, entry);
      tip = await commitWork(context, entry, request.commit);
    }
    await expectNoSecrets(context, entry, tip);
    const replacing = theirs && (await commitToReplace(context, entry, git, { remote, branch, tip, theirs }));
    context.notify('progress', `Pushing ${branch} to ${remote}`);
    const refusal = await overNetwork(context, remote, 'transfer', (signal) =>
      pushBranch(git, { remote, branch, replacing }, signal),
    );
    if (refusal) throw explain(entry, { remote, branch }, refusal);
    // An agent may have committed just before git read the branch.
    const hasMoved = (await branchTip(git, branch)) !== tip;
    const commit = (hasMoved && (await askPushTarget(context, git, { remote, branch }))) || tip;
    await recordPush(context, entry, rules.config, { remote, branch, commit });
    return { remote, branch, commit };
  });
}

function expectPushable(context: Context, entry: Entry, branch: string | undefined): string {
  const refuse = (cause: string, hint: string) =>
    new CoppiceError('refused', `"${entry.name}" was not pushed: ${cause}.`, hint);
  if (entry.untrusted)
    throw refuse(
      "it holds a stranger's code, which would then count as this repository's own",
      `Once you have read it: coppice open ${entry.branch} --trust`,
    );
  if (!branch)
    throw refuse('its HEAD is on no branch', `Run "git switch ${entry.branch}" there, or make a branch.`);
  if (branch !== entry.branch)
    context.notify(
      'warning',
      `Pushing what "${entry.name}" has checked out, ${branch}, and not ${entry.branch}.`,
    );
  return branch;
}

function expectRemote(config: GitConfig, branch: string): string {
  const remote = pushRemoteOf(config, branch);
  if (remote) return remote;
  const remotes = remotesOf(config);
  throw remotes.length > 0
    ? new CoppiceError(
        'refused',
        `Git is not set to push to any of ${someOf(remotes)}.`,
        'Choose one with "git config remote.pushDefault REMOTE".',
      )
    : new CoppiceError(
        'refused',
        'There is no remote to push to.',
        'Add one with "git remote add origin URL".',
      );
}

/** An agent's `git add -A` commits a copied secret along with the rest, and a push cannot be taken back. */
async function expectNoSecrets(context: Context, entry: Entry, tip: string): Promise<void> {
  const provisioned = provisionedPaths(context.layout, entry);
  if (provisioned.size === 0) return;
  const added = new Set(splitAtNul(await addedByUnpushed(gitOf(context, entry), tip)));
  const secrets = [...added].filter((path) => provisioned.has(path)).map(fromRaw);
  if (secrets.length === 0) return;
  throw new CoppiceError(
    'refused',
    `"${entry.name}" was not pushed: it has committed what was only provisioned for it: ${someOf(secrets)}.`,
    'Take it out of those commits, as with "git rm --cached" and "git commit --amend". If it is no secret, use "git push".',
  );
}

function explain({ name }: Entry, { remote, branch }: Omit<PushResult, 'commit'>, { by, words }: Refusal) {
  const [cause, hint] = {
    lease: [`${branch} has just changed on ${remote}`, 'Try again.'],
    hook: ['the pre-push hook failed', 'Mend what it reports, then try again.'],
    remote: [
      `${remote} refused ${branch}`,
      `If that branch is protected, push under another name: "git switch -c NEW" in the worktree, then "coppice push ${name}".`,
    ],
  }[by];
  return new CoppiceError(
    'refused',
    `"${name}" was not pushed: ${cause}${words ? `:\n${words}` : '.'}`,
    hint,
  );
}

async function recordPush(context: Context, entry: Entry, config: GitConfig, pushed: PushResult) {
  const { remote, branch, commit } = pushed;
  const git = gitOf(context, entry);
  await context.registry.update((change) => change.patch('worktrees', entry.id, { pushed: commit }));
  await withRepository(context, entry.commonDir, async () => {
    await setUpstream(git, branch, { remote, ref: HEADS + branch });
    // In a bare or single-branch clone, git keeps no note of it.
    if (remotesOf(config).includes(remote)) await changeRefs(git, [{ ref: trackingRef(pushed), to: commit }]);
  });
  if (pullRefOf(config, branch))
    context.notify(
      'warning',
      `${remote}/${branch} is a new branch: the pull request that it came from is unchanged.`,
    );
}
