import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { branchHeldByOperation, linkedCheckout, originalOf } from '../../git/admin-folder.ts';
import { pullRefOf } from '../../git/counterpart.ts';
import { readReflog } from '../../git/reflog.ts';
import { HEADS, readHead } from '../../git/refs.ts';
import { findRepository } from '../../git/repository.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { branchFor, checkName, slug } from '../../model/names.ts';
import { isWithin } from '../../system/files.ts';
import { guessBase } from '../branches/guess-base.ts';
import { signedId } from '../branches/own-branch.ts';
import { expectNotMoved } from '../checkout/moved.ts';
import type { Context } from '../core/context.ts';
import { withPathsLocked } from '../core/operation.ts';
import { freePort, presentEntries } from '../core/reserve.ts';
import { stage } from '../core/stage.ts';
import { trustWhatWasInUse } from '../setup/trust.ts';

/** Takes over an existing git worktree where it is, as a manual one. Nothing in it changes. */
export async function adoptWorktree(context: Context, folder: string, wantedName?: string): Promise<Entry> {
  const repository = await findRepository(context.git, folder);
  const { checkout: path, gitDir: adminDir, commonDir } = repository;
  const refuse = (cause: string, hint?: string) =>
    new CoppiceError('refused', `${folder} cannot be adopted: ${cause}.`, hint);
  if (!path || adminDir === commonDir) throw refuse('it is the main checkout, not a linked worktree');
  const original = originalOf(path, adminDir);
  if (original) throw refuse(`it is a copy of ${original}`);
  if (linkedCheckout(adminDir) !== path)
    throw refuse('git has it listed elsewhere', 'Run "git worktree repair" in it.');
  if (isWithin(path, commonDir) || isWithin(path, context.layout.root))
    throw refuse('it holds the repository or the state folder');
  if (wantedName !== undefined) checkName(wantedName);

  await trustWhatWasInUse(context);
  return withPathsLocked(context, [path], async () => {
    const live = context.registry.read().worktrees.filter(isLive);
    const known = live.find((entry) => entry.path === path);
    if (known) return known;
    for (const entry of live) if (entry.adminDir === adminDir) await expectNotMoved(context, entry);
    const git = context.git.at(adminDir);
    const { head, branch } = await readHead(git);
    if (!head) throw refuse('it has no commit yet');
    const onBranch = branch ?? branchHeldByOperation(adminDir);
    const base = await guessBase(context, repository, { head, branch: onBranch });
    // One of our own whose record was lost gets its id back.
    const ownId = onBranch && signedId(await readReflog(git, commonDir, HEADS + onBranch));
    const { sourceRoot } = await findRepository(context.git, repository.root);
    const record = () =>
      context.registry.update((change) => {
        const present = presentEntries(context);
        const name = freeName(
          present.filter((entry) => entry.commonDir === commonDir),
          path,
          wantedName,
        );
        const now = context.host.now();
        const id = ownId && !change.get('worktrees', ownId) ? ownId : randomUUID();
        return change.put('worktrees', {
          id,
          name,
          repoFingerprint: repository.fingerprint,
          repoRoot: repository.root,
          path,
          branch: onBranch ?? branchFor(name),
          ownerKind: 'manual',
          createdAt: now,
          lastActiveAt: now,
          commonDir,
          adminDir,
          sourceRoot,
          port: freePort(context, present),
          adopted: id !== ownId || undefined,
          untrusted: onBranch && pullRefOf(repository.config, onBranch) ? true : undefined,
          ...base,
        });
      });
    return stage(context, 'adopt', { name: wantedName ?? basename(path) }, record);
  });
}

function freeName(siblings: readonly Entry[], path: string, wanted: string | undefined): string {
  const taken = new Set(siblings.map(({ name }) => name));
  if (wanted && taken.has(wanted))
    throw new CoppiceError('taken', `The name "${wanted}" belongs to another worktree.`);
  const stem = wanted ?? (slug(basename(path), 60) || 'adopted');
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  return name;
}
