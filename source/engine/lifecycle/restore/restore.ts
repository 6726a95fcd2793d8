import { join } from 'node:path';
import { branchInTheWay, HEADS, resolveCommit } from '../../../git/refs.ts';
import { usersOfBranch } from '../../../git/worktrees.ts';
import { type Entry, isLive } from '../../../model/entry.ts';
import { CoppiceError } from '../../../model/errors.ts';
import { checkName } from '../../../model/names.ts';
import { type Manifest, readManifest, storeOf } from '../../../store/manifest.ts';
import { exists } from '../../../system/files.ts';
import { branchFromTemplate } from '../../branches/naming.ts';
import { moveLeftoversAside } from '../../checkout/leftovers.ts';
import { expectNotMoved } from '../../checkout/moved.ts';
import { expectSound, faultOf, gitOf, registrationOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { currentEntry } from '../../core/lookup.ts';
import { withPathsLocked } from '../../core/operation.ts';
import { reserve } from '../../core/reserve.ts';
import { stage } from '../../core/stage.ts';
import { expectTrustedScripts } from '../../setup/gate.ts';
import { describeBranchChanges } from './branches.ts';
import { carryOutRestore } from './steps.ts';

export async function restoreWorktree(context: Context, seen: Entry, newName?: string): Promise<Entry> {
  const renamed = newName !== undefined &&
    checkName(newName) !== seen.name && {
      name: newName,
      path: join(context.layout.worktrees(seen.repoFingerprint), newName),
      branch: await branchFromTemplate(context, seen, { name: newName }),
      adopted: undefined,
      foreignBranch: undefined,
      pushed: undefined,
    };
  return withPathsLocked(context, [seen.path, ...(renamed ? [renamed.path] : [])], () =>
    restoreLocked(context, currentEntry(context.registry, seen, 'removed'), renamed || undefined),
  );
}

/** The caller has locked the old path and the new. */
export async function restoreLocked(
  context: Context,
  removed: Entry,
  renamed?: Partial<Entry>,
): Promise<Entry> {
  await expectTrustedScripts(context, removed, ['setup']);
  return stage(context, 'restore', removed, async () => {
    if (faultOf(removed)?.kind === 'repository') expectSound(removed);
    await expectNotMoved(context, removed);
    const manifest = readManifest(context.layout, removed.id);
    const entry = {
      ...removed,
      ...renamed,
      removedAt: undefined,
      removal: undefined,
      lastActiveAt: context.host.now(),
    };
    expectFreeName(context, entry);
    const [hasSnapshot, branchNames] = await Promise.all([
      resolveCommit(gitOf(context, entry), manifest.commit),
      chooseBranchNames(context, manifest, entry, renamed !== undefined),
    ]);
    if (!hasSnapshot) throw snapshotIsGone(context, entry);
    await freePath(context, entry, manifest);
    const changes = await describeBranchChanges(context, entry, manifest, branchNames);
    const places = [...new Set([removed.path, entry.path])];
    const intent = await reserve(context, {
      operation: 'restore',
      stage: 'building',
      entry,
      places,
      branchNames,
    });
    const restored = await carryOutRestore(context, intent, manifest);
    for (const change of changes) context.notify('info', change);
    return restored;
  });
}

function taken(entry: Entry, cause: string): CoppiceError {
  const message = `"${entry.name}" cannot be restored: ${cause}. Use "restore --name" to give it another name.`;
  return new CoppiceError('taken', message, `coppice restore ${entry.id} --name NEW`);
}

function snapshotIsGone({ layout }: Context, { id, name, repoRoot }: Entry): CoppiceError {
  const { files } = storeOf(layout, id);
  const rest = exists(files) ? ` The files that git never held are in ${files}.` : '';
  return new CoppiceError(
    'broken-worktree',
    `"${name}" cannot be restored: the repository at ${repoRoot} does not have its snapshot, and may have been cloned again.${rest}`,
    'If the earlier repository has moved, run "coppice doctor --fix" in it.',
  );
}

function expectFreeName(context: Context, entry: Entry): void {
  const { name, commonDir } = entry;
  const rival = context.registry
    .read()
    .worktrees.some((other) => isLive(other) && other.name === name && other.commonDir === commonDir);
  if (rival) throw taken(entry, 'another worktree now has that name');
}

async function freePath(context: Context, entry: Entry, { commit }: Manifest): Promise<void> {
  if (registrationOf(entry) || !(await moveLeftoversAside(context, { ...entry, baseCommit: commit })))
    throw taken(entry, `its path ${entry.path} is in use`);
}

async function chooseBranchNames(context: Context, manifest: Manifest, entry: Entry, isRenamed: boolean) {
  const names: [string, string][] = [];
  const { head, headBranch, branches } = manifest;
  const unborn = headBranch && !head ? [{ name: headBranch, tip: undefined }] : [];
  for (const saved of [...branches, ...unborn]) {
    const first = saved.name === manifest.entry.branch ? entry.branch : saved.name;
    const objection = await objectionTo(context, entry, first, saved, headBranch);
    // The agent had switched to this branch, and it is now someone else's.
    const second = objection && isRenamed && first !== entry.branch ? `${entry.branch}-head` : undefined;
    if (objection && (!second || (await objectionTo(context, entry, second, saved, headBranch)))) {
      throw taken(entry, objection);
    }
    names.push([saved.name, second ?? first]);
  }
  return Object.fromEntries(names);
}

async function objectionTo(
  context: Context,
  entry: Entry,
  name: string,
  saved: { name: string; tip: string | undefined },
  headBranch?: string,
) {
  const git = gitOf(context, entry);
  const existing = await branchInTheWay(git, name);
  if (!existing) return undefined;
  if (existing.name !== HEADS + name)
    return `the branch ${existing.name.slice(HEADS.length)} leaves no room for ${name}`;
  if (existing.id !== saved.tip) return `the branch ${name} now points to another commit`;
  const [user] = saved.name === headBranch ? await usersOfBranch(git, entry, name) : [];
  return user && `the branch ${name} is checked out at ${user.path}`;
}
