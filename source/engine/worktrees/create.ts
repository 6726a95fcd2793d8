import { randomBytes, randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { conversionDigest } from '../../git/conversion.ts';
import { branchInTheWay, HEADS } from '../../git/refs.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { checkOutHead, registerWorktree, usersOfBranch } from '../../git/worktrees.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { branchFor, checkName } from '../../model/names.ts';
import type { OwnerKind } from '../../model/worktree.ts';
import { writeCheckoutNotes } from '../../store/checkout-notes.ts';
import { exists, isExecutable, listFolder, makePrivateFolder } from '../../system/files.ts';
import { type Context, uninterruptible } from '../context.ts';
import { withRepository } from '../exclusive.ts';
import { withPlaces } from '../recovery.ts';
import { stage } from '../stage.ts';
import { type BaseRequest, chooseBase } from './base.ts';
import { gitIn, gitOf, nextFileTime, registrationOf } from './checkout.ts';
import { allowedCopyFiles } from './copy-files.ts';
import { undoCreate } from './create-recovery.ts';
import { includedFiles } from './include.ts';
import { createSignedBranch } from './own-branch.ts';
import { provision } from './provision.ts';
import { readyToUse } from './repair.ts';
import { type Admission, presentEntries, reserve } from './reserve.ts';
import { runInWorktree, runScript } from './scripts.ts';

export type CreateRequest = BaseRequest & {
  folder: string;
  name?: string;
  owner?: { kind: Exclude<OwnerKind, 'manual'>; id: string };
  branch?: string;
  /** Check out the branch if it exists, which is the owner's own, kept from an earlier worktree. */
  resumeBranch?: boolean;
  copyFiles?: readonly string[];
  admit?: Admission;
};

export async function createWorktree(context: Context, request: CreateRequest): Promise<Entry> {
  const name = checkName(request.name ?? `wt-${randomBytes(4).toString('hex')}`);
  const repository = await findRepository(context.git, request.folder);
  const path = join(context.layout.worktrees(repository.fingerprint), name);
  const { entry, isNew } = await withPlaces(context, [path], async () => {
    const existing = findExisting(context, repository, name, request.owner);
    if (existing) return { entry: existing, isNew: false };
    request.admit?.(presentEntries(context));
    return { entry: await createNew(context, repository, { ...request, name, path }), isNew: true };
  });
  return isNew ? entry : readyToUse(context, entry);
}

/** The live worktree of that name, or the removed one that this session or card owns. */
function findExisting(context: Context, repository: Repository, name: string, owner: CreateRequest['owner']) {
  const named = context.registry
    .read()
    .worktrees.filter((entry) => entry.name === name && entry.commonDir === repository.commonDir);
  const isOurs = (entry: Entry) =>
    entry.ownerKind === (owner?.kind ?? 'manual') && entry.ownerId === owner?.id;
  const live = named.find(isLive);
  if (!live) return owner && named.findLast(isOurs);
  if (isOurs(live)) return live;
  const whose = live.ownerId ? `the ${live.ownerKind} owner ${live.ownerId}` : 'a manual worktree';
  throw new CoppiceError('taken', `The name "${name}" belongs to ${whose}.`, 'Choose another name.');
}

async function createNew(
  context: Context,
  repository: Repository,
  request: CreateRequest & { name: string; path: string },
) {
  const { name, path, owner, branch = branchFor(name) } = request;
  const { commonDir, sourceRoot } = repository;
  if ((exists(path) && listFolder(path).length > 0) || registrationOf({ commonDir, path })) {
    throw new CoppiceError(
      'taken',
      `${path} is in use by something that Coppice has no record of.`,
      'Choose another name.',
    );
  }
  const base = await chooseBase(context, repository, request);
  const now = context.host.now();
  const planned: Entry = {
    id: randomUUID(),
    name,
    repoFingerprint: repository.fingerprint,
    repoRoot: repository.root,
    path,
    branch,
    ownerKind: owner?.kind ?? 'manual',
    ownerId: owner?.id,
    createdAt: now,
    lastActiveAt: now,
    commonDir,
    adminDir: '',
    sourceRoot,
    port: 0,
    ...base,
  };
  const intent = await reserve(
    context,
    { operation: 'create', entry: planned, places: [path] },
    request.admit,
  );
  try {
    const checkOut = () => makeCheckout(context, repository, intent.entry, request.resumeBranch);
    const entry = await stage(context, 'create', planned, checkOut, () => ({
      detail: `from ${base.baseRef}`,
    }));
    const files = [
      ...(await includedFiles(context, sourceRoot)),
      ...allowedCopyFiles(context, sourceRoot, request.copyFiles ?? []),
    ];
    await provision(context, entry, files);
    await runScript(context, 'setup', entry);
    context.signal?.throwIfAborted();
    await context.registry.update((change) => change.put('worktrees', entry));
    context.journal.clear(entry.id);
    return entry;
  } catch (error) {
    await undoCreate(uninterruptible(context), intent.entry).catch((failure) => {
      context.notify('warning', `The next command will finish cleaning up: ${messageOf(failure)}`);
    });
    throw error;
  }
}

async function makeCheckout(context: Context, repository: Repository, planned: Entry, resumeBranch = false) {
  context.notify('progress', `Checking out ${planned.baseRef}`);
  makePrivateFolder(dirname(planned.path));
  const { adminDir, commit } = await withRepository(context, planned.commonDir, async () => {
    const commit = await claimBranch(context, planned, resumeBranch);
    // From the main checkout, whose sparse settings a new worktree inherits.
    const git = context.git.in(repository.root);
    return { commit, adminDir: await registerWorktree(git, planned.path, { branch: planned.branch }) };
  });
  const entry = { ...planned, adminDir };
  await checkOutHead(gitIn(context, entry), context.signal);
  const conversion = conversionDigest(repository.config, entry.commonDir);
  const baseline = { at: await nextFileTime(entry.path), commit, conversion };
  writeCheckoutNotes(context.layout, entry.id, { baseline, provisioned: [] });
  const hook = join(repository.hooksDir, 'post-checkout');
  if (context.trusted && isExecutable(hook)) {
    await runInWorktree(context, entry, hook, ['0'.repeat(commit.length), commit, '1']);
  }
  return entry;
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
