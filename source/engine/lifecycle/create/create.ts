import { randomBytes, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { findRepository, type Repository } from '../../../git/repository.ts';
import { type Entry, isLive } from '../../../model/entry.ts';
import { CoppiceError, describeError, messageOf } from '../../../model/errors.ts';
import { checkName, nameFromBranch } from '../../../model/names.ts';
import type { OwnerKind } from '../../../model/worktree.ts';
import { lstat } from '../../../system/files.ts';
import { type BaseRequest, chooseBase } from '../../branches/base.ts';
import { branchFromTemplate } from '../../branches/naming.ts';
import { moveLeftoversAside } from '../../checkout/leftovers.ts';
import { registrationOf } from '../../core/checkout.ts';
import { type Context, uninterruptible } from '../../core/context.ts';
import { withPathsLocked } from '../../core/operation.ts';
import { type LimitCheck, presentEntries, reserve } from '../../core/reserve.ts';
import { stage } from '../../core/stage.ts';
import { supplyForCreate } from '../../setup/dependencies/supply.ts';
import { expectTrustToCreate } from '../../setup/gate.ts';
import { setUp } from '../../setup/set-up.ts';
import { refillInBackground } from '../../spares/refill.ts';
import { whyNoSpare } from '../../spares/settings.ts';
import { readyToUse } from '../ready.ts';
import { type ExistingBranch, makeCheckout } from './make-checkout.ts';
import { undoCreate } from './recovery.ts';

export type CreateRequest = BaseRequest & {
  folder: string;
  name?: string;
  owner?: { kind: Exclude<OwnerKind, 'manual'>; id: string };
  branch?: string;
  /** The branch exists, here or on a remote, and `base` is where it left its target. */
  existing?: ExistingBranch;
  /** Refuse a name that exists, where it would otherwise be used as it is. */
  mustBeNew?: boolean;
  /** For the branch template. */
  agent?: { id: string };
  /** Check out the branch if it exists, which is the owner's own, kept from an earlier worktree. */
  resumeBranch?: boolean;
  copyFiles?: readonly string[];
  checkLimits?: LimitCheck;
};

/** A spare helps only where the time went on writing many files. */
const SLOW_CHECKOUT_MS = 400;
const LARGE_INDEX_BYTES = 128 * 1024;

export async function createWorktree(context: Context, request: CreateRequest): Promise<Entry> {
  if (request.name !== undefined) checkName(request.name);
  const repository = withKnownRoot(context, await findRepository(context.git, request.folder));
  const name = request.name ?? chooseName(context, repository, request);
  const path = join(context.layout.worktrees(repository.fingerprint), name);
  const { entry, isNew } = await withPathsLocked(context, [path], async () => {
    const existing = findExisting(context, repository, name, request.owner);
    if (existing) return { entry: expectAsAsked(existing, request), isNew: false };
    request.checkLimits?.(presentEntries(context));
    return { entry: await createNew(context, repository, { ...request, name, path }), isNew: true };
  });
  if (isNew) return entry;
  if (!request.owner)
    context.notify('info', `"${name}" exists already, from ${entry.baseRef}, and is used as it is.`);
  return readyToUse(context, entry);
}

function chooseName({ registry }: Context, { commonDir }: Repository, { branch }: CreateRequest): string {
  if (branch === undefined) return `wt-${randomBytes(4).toString('hex')}`;
  const others = registry
    .read()
    .worktrees.filter((entry) => isLive(entry) && entry.commonDir === commonDir && entry.branch !== branch);
  let tries = 1;
  while (others.some(({ name }) => name === nameFromBranch(branch, tries))) tries++;
  return nameFromBranch(branch, tries);
}

function expectAsAsked(entry: Entry, { branch = entry.branch, owner, mustBeNew }: CreateRequest): Entry {
  if (!mustBeNew && (owner || branch === entry.branch)) return entry;
  const message = `The name "${entry.name}" belongs to a worktree on the branch ${entry.branch}.`;
  throw new CoppiceError('taken', message, 'Choose another name.');
}

/** Git does not record the main checkout of a repository with a separate git folder, but an earlier worktree does. */
function withKnownRoot({ registry }: Context, repository: Repository): Repository {
  const { root, commonDir } = repository;
  const known =
    root === commonDir &&
    registry.read().worktrees.find((entry) => entry.commonDir === commonDir && entry.repoRoot !== root);
  return known ? { ...repository, root: known.repoRoot, sourceRoot: known.sourceRoot } : repository;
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
  const { name, path, owner, existing } = request;
  const branch =
    request.branch ?? (await branchFromTemplate(context, repository, { name, agent: request.agent?.id }));
  const { commonDir, sourceRoot } = repository;
  const supply = await supplyForCreate(context, { sourceRoot, repoFingerprint: repository.fingerprint });
  const preferLocal = request.preferLocal ?? owner !== undefined;
  const base = await chooseBase(context, repository, { ...request, preferLocal });
  const isFree =
    !registrationOf({ commonDir, path }) &&
    (await moveLeftoversAside(context, { name, path, commonDir, baseCommit: base.baseCommit }));
  if (!isFree) {
    const message = `${path} is in use by something that Coppice has no record of.`;
    throw new CoppiceError('taken', message, 'Choose another name.');
  }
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
    restricted: !context.trusted || undefined,
    ...base,
    ...existing?.facts,
    // Until it is recorded, this is what was checked out, which a rollback must know.
    baseCommit: existing?.commit ?? base.baseCommit,
  };
  await expectTrustToCreate(context, planned);
  const intent = await reserve(
    context,
    { operation: 'create', entry: planned, places: [path] },
    request.checkLimits,
  );
  try {
    const began = performance.now();
    const checkOut = () => makeCheckout(context, repository, intent.entry, request);
    const { entry, config } = await stage(context, 'create', planned, checkOut, ({ fromSpare }) => ({
      detail: `from ${base.baseRef}${fromSpare ? ', with a spare checkout' : ''}`,
    }));
    const isLarge = (lstat(join(entry.adminDir, 'index'))?.size ?? 0) > LARGE_INDEX_BYTES;
    const wasSlow = isLarge && performance.now() - began > SLOW_CHECKOUT_MS;
    await setUp(context, entry, { ...repository, config }, { copyFiles: request.copyFiles, supply });
    context.signal?.throwIfAborted();
    const recorded = { ...entry, baseCommit: base.baseCommit };
    await context.registry.update((change) => change.put('worktrees', recorded));
    context.journal.clear(entry.id);
    const next = { commit: base.baseCommit, listsFolders: supply !== undefined };
    if (!refillInBackground(context, repository, next) && wasSlow && !whyNoSpare(repository)) {
      context.notify(
        'info',
        '"coppice warm" keeps a spare checkout, which makes the next create much quicker.',
      );
    }
    return recorded;
  } catch (error) {
    throw await rollBack(uninterruptible(context), intent.entry, error);
  }
}

/** Returns the error to report, which says where any work done meanwhile is. */
async function rollBack(context: Context, entry: Entry, error: unknown): Promise<unknown> {
  const kept = await undoCreate(context, entry).catch((failure) => {
    context.notify('warning', `The next command will finish cleaning up: ${messageOf(failure)}`);
  });
  if (!kept) return error;
  const { code, message, hint } = describeError(error);
  return new CoppiceError(code, message, hint ? `${kept} ${hint}` : kept);
}
