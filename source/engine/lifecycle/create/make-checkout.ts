import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { mayHaveHook } from '../../../git/checkout-hooks.ts';
import { readConfig, setUpstream } from '../../../git/config.ts';
import { fillCheckout, shareEncryptionKeys } from '../../../git/fill-checkout.ts';
import { readReflog } from '../../../git/reflog.ts';
import { branchInTheWay, HEADS } from '../../../git/refs.ts';
import type { Repository } from '../../../git/repository.ts';
import { registerWorktree, usersOfBranch } from '../../../git/worktrees.ts';
import type { Entry } from '../../../model/entry.ts';
import { CoppiceError } from '../../../model/errors.ts';
import { discard } from '../../../store/trash.ts';
import { exists, makePrivateFolder } from '../../../system/files.ts';
import { createSignedBranch, signedId } from '../../branches/own-branch.ts';
import { gitIn, gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { withRepository } from '../../core/locks.ts';
import { runPostCheckout } from '../../setup/hooks.ts';
import { openSubmodules } from '../../setup/open-submodules.ts';
import { recordBaseline } from '../../snapshots/baseline.ts';
import { claimSpare, moveSpareIn } from '../../spares/claim.ts';
import { checkoutSettings } from '../../spares/settings.ts';

/** A branch to open. With an `upstream` it is only on that remote so far. */
export type ExistingBranch = {
  commit: string;
  upstream?: { remote: string; ref: string };
  facts: Pick<Entry, 'foreignBranch' | 'untrusted' | 'pullRequestNumber'>;
};

type Claim = { resumeBranch?: boolean; existing?: ExistingBranch };

/** Does what `git worktree add -b` does, but holds the repository's lock only while registering. */
export async function makeCheckout(context: Context, repository: Repository, planned: Entry, claim: Claim) {
  context.notify('progress', `Checking out ${claim.existing ? planned.branch : planned.baseRef}`);
  makePrivateFolder(dirname(planned.path));
  // A spare may hold copies of what the source checkout ignores.
  const claiming =
    claim.resumeBranch || planned.untrusted ? undefined : claimSpare(context, repository, planned.baseCommit);
  try {
    const { entry, commit } = await withRepository(context, planned.commonDir, () =>
      register(context, repository, planned, claim),
    );
    const git = gitIn(context, entry);
    // An include may apply to the main checkout and not to this one, or the reverse.
    const isConditional = repository.config.entries.some(([key]) => key.startsWith('includeif.'));
    const config = isConditional ? await readConfig(git) : repository.config;
    // This hook runs before git has finished, and may change any file.
    const isAsWritten = !mayHaveHook(repository.hooksDir, config, 'post-index-change');
    shareEncryptionKeys(entry);
    const spare = await claiming;
    const fromSpare =
      spare !== undefined &&
      spare.settings === checkoutSettings(context.host, { ...repository, config }) &&
      (await moveSpareIn(context, repository, spare, entry, commit));
    if (!fromSpare) await fillCheckout(git, entry.path, config, context.signal);

    const written = { folder: entry.path, indexFile: join(entry.adminDir, 'index'), commit, config };
    await recordBaseline(context, entry, isAsWritten ? written : undefined);
    await openSubmodules(context, entry, [entry.sourceRoot]);
    await runPostCheckout(context, entry, { ...repository, config }, commit);
    return { entry, fromSpare, config };
  } finally {
    const folder = (await claiming)?.folder;
    if (folder && exists(join(folder, 'files'))) discard(context.layout, folder);
    else if (folder) fs.rmSync(folder, { recursive: true, force: true });
  }
}

async function register(context: Context, repository: Repository, planned: Entry, claim: Claim) {
  const { commit, isForeign } = await claimBranch(context, planned, claim);
  // From the main checkout, whose sparse settings a new worktree inherits.
  const adminDir = await registerWorktree(context.git.in(repository.root), planned.path, {
    branch: planned.branch,
  });
  return { commit, entry: { ...planned, adminDir, ...(isForeign && { foreignBranch: true }) } };
}

/** Returns the commit that the branch is at. */
async function claimBranch(context: Context, entry: Entry, { resumeBranch, existing }: Claim) {
  const git = gitOf(context, entry);
  const found = await branchInTheWay(git, entry.branch);
  if (!found) {
    await createSignedBranch(context, entry, entry.branch, entry.baseCommit);
    if (existing?.upstream) await setUpstream(git, entry.branch, existing.upstream);
    return { commit: entry.baseCommit };
  }
  const name = found.name.slice(HEADS.length);
  const hint = 'Choose another name, or rename that branch.';
  if (name !== entry.branch) {
    const message = `The branch "${name}" leaves no room for "${entry.branch}" in ${entry.repoRoot}.`;
    throw new CoppiceError('refused', message, hint);
  }
  if (existing) {
    await expectNotCheckedOut(context, entry, name);
    if (found.id === existing.commit) return { commit: found.id, isForeign: true };
    throw new CoppiceError('refused', `The branch "${name}" moved while it was being opened.`, 'Try again.');
  }
  if (resumeBranch && (await usersOfBranch(git, entry, name)).length === 0)
    return { commit: found.id, isForeign: !signedId(await readReflog(git, entry.commonDir, found.name)) };
  throw new CoppiceError(
    'taken',
    `The branch "${name}" already exists in ${entry.repoRoot}.`,
    `${hint} "coppice open ${name}" works on it as it is.`,
  );
}

export async function expectNotCheckedOut(
  context: Context,
  place: Pick<Entry, 'commonDir' | 'repoRoot'>,
  branch: string,
): Promise<void> {
  const [user] = await usersOfBranch(gitOf(context, place), place, branch);
  if (!user) return;
  throw new CoppiceError(
    'refused',
    `The branch "${branch}" is checked out at ${user.path}${user.paused ? ', by a paused rebase or bisect' : ''}.`,
    exists(user.path)
      ? `Work on it there, or start a new branch from it: coppice create --base-ref ${branch}`
      : 'That folder is gone. "git worktree prune" frees the branch.',
  );
}
