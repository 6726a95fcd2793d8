import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { mayHaveHook } from '../../../git/checkout-hooks.ts';
import { readConfig } from '../../../git/config.ts';
import { fillCheckout, shareEncryptionKeys } from '../../../git/fill-checkout.ts';
import { branchInTheWay, HEADS } from '../../../git/refs.ts';
import type { Repository } from '../../../git/repository.ts';
import { registerWorktree, usersOfBranch } from '../../../git/worktrees.ts';
import type { Entry } from '../../../model/entry.ts';
import { CoppiceError } from '../../../model/errors.ts';
import { discard } from '../../../store/trash.ts';
import { exists, makePrivateFolder } from '../../../system/files.ts';
import { createSignedBranch } from '../../branches/own-branch.ts';
import { gitIn, gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { withRepository } from '../../core/locks.ts';
import { runPostCheckout } from '../../setup/hooks.ts';
import { openSubmodules } from '../../setup/open-submodules.ts';
import { recordBaseline } from '../../snapshots/baseline.ts';
import { claimSpare, moveSpareIn } from '../../spares/claim.ts';
import { checkoutSettings } from '../../spares/settings.ts';

/** Does what `git worktree add -b` does, but holds the repository's lock only while registering. */
export async function makeCheckout(
  context: Context,
  repository: Repository,
  planned: Entry,
  resumeBranch = false,
) {
  context.notify('progress', `Checking out ${planned.baseRef}`);
  makePrivateFolder(dirname(planned.path));
  const claiming = resumeBranch ? undefined : claimSpare(context, repository, planned.baseCommit);
  try {
    const { entry, commit } = await withRepository(context, planned.commonDir, () =>
      register(context, repository, planned, resumeBranch),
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

async function register(context: Context, repository: Repository, planned: Entry, resumeBranch: boolean) {
  const commit = await claimBranch(context, planned, resumeBranch);
  // From the main checkout, whose sparse settings a new worktree inherits.
  const adminDir = await registerWorktree(context.git.in(repository.root), planned.path, {
    branch: planned.branch,
  });
  return { commit, entry: { ...planned, adminDir } };
}

/** Returns the commit that the branch is at. */
async function claimBranch(context: Context, entry: Entry, resume: boolean): Promise<string> {
  const git = gitOf(context, entry);
  const existing = await branchInTheWay(git, entry.branch);
  if (!existing) {
    await createSignedBranch(context, entry, entry.branch, entry.baseCommit);
    return entry.baseCommit;
  }
  const name = existing.name.slice(HEADS.length);
  if (resume && name === entry.branch && (await usersOfBranch(git, entry, name)).length === 0)
    return existing.id;
  const [code, cause] =
    name === entry.branch
      ? (['taken', 'already exists'] as const)
      : (['refused', `leaves no room for "${entry.branch}"`] as const);
  throw new CoppiceError(
    code,
    `The branch "${name}" ${cause} in ${entry.repoRoot}.`,
    'Choose another name, or rename that branch.',
  );
}
