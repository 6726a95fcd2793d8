import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attributeValues, inParallelIfSafe } from '../../git/conversion.ts';
import { checkOutFiles, readTree, refreshIndex, withScratchIndex } from '../../git/index-file.ts';
import { listTree } from '../../git/objects.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { differsFromIndex } from '../../git/status.ts';
import { CoppiceError } from '../../model/errors.ts';
import { DAY_MS } from '../../model/text.ts';
import type { Layout } from '../../store/layout.ts';
import {
  listWarmth,
  readSpareFacts,
  readWarmth,
  readySpare,
  spareIn,
  writeSpareFacts,
  writeWarmth,
} from '../../store/spares.ts';
import { discard } from '../../store/trash.ts';
import { SLACK_MS } from '../../system/changed-since.ts';
import { makePrivateFolder } from '../../system/files.ts';
import { withLock } from '../../system/locks.ts';
import { chooseBase } from '../branches/base.ts';
import { nextFileTime } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { lockFile } from '../core/locks.ts';
import { readPlan } from '../setup/dependencies/plan.ts';
import { fillSpareCopy } from '../setup/dependencies/spare-copy.ts';
import { changeTrust } from '../setup/trust.ts';
import { hasRoomForSpare } from './room.ts';
import { checkoutSettings, whyNoSpare } from './settings.ts';

// A spare is a folder of files and an index. Git does not know of it until `create` claims it.

const IDLE_DAYS = 7;

export const spareLock = (layout: Layout, fingerprint: string) => lockFile(layout, 'spare', fingerprint);

/** `on` returns once a spare is ready. `refill` does so only for a repository that is already kept warm. */
export async function warm(context: Context, folder: string, mode: 'on' | 'off' | 'refill') {
  const { layout, signal, host } = context;
  const repository = await findRepository(context.git, folder);
  const { fingerprint, root: repoRoot, sourceRoot } = repository;
  const work = async () => {
    if (mode !== 'refill') await changeTrust(context, sourceRoot, () => ({ wantsNoSpare: mode === 'off' }));
    if (mode === 'off') {
      const ours = listWarmth(layout).filter(
        (kept) => kept.fingerprint === fingerprint || kept.warmth?.repoRoot === repoRoot,
      );
      discard(layout, ...ours.map((kept) => layout.spares(kept.fingerprint)));
      return undefined;
    }
    const obstacle = whyNoSpare(repository);
    if (obstacle) throw new CoppiceError('refused', `${repoRoot} cannot be kept warm: ${obstacle}.`);
    const commit =
      mode === 'on'
        ? (await chooseBase(context, repository, {})).baseCommit
        : readWarmth(layout, fingerprint)?.commit;
    if (commit === undefined) return undefined;
    if (mode === 'on') writeWarmth(layout, fingerprint, { repoRoot, commit, lastUsedAt: host.now() });
    const plan = await readPlan(sourceRoot);
    if (readWarmth(layout, fingerprint)?.isUnasked && !(plan && (await hasRoomForSpare(context, plan)))) {
      discard(layout, layout.spares(fingerprint));
      return undefined;
    }
    await fillSpareCopy(context, plan, fingerprint);
    await fill(context, repository, commit);
    return commit;
  };
  const commit = await withLock(spareLock(layout, fingerprint), work, { signal });
  return { repoRoot, warm: commit !== undefined, commit };
}

export function listSpares(layout: Layout) {
  return listWarmth(layout).flatMap(({ fingerprint, warmth }) =>
    warmth
      ? { repoRoot: warmth.repoRoot, path: layout.spares(fingerprint), lastUsedAt: warmth.lastUsedAt }
      : [],
  );
}

/** Deletes the spares that no create has used for a week. Returns how many there are. */
export async function dropIdleSpares({ layout, host }: Context, dryRun: boolean): Promise<number> {
  const isIdle = (fingerprint: string) =>
    (readWarmth(layout, fingerprint)?.lastUsedAt ?? 0) < host.now() - IDLE_DAYS * DAY_MS;
  const idle = listWarmth(layout)
    .map(({ fingerprint }) => fingerprint)
    .filter(isIdle);
  for (const fingerprint of dryRun ? [] : idle) {
    await withLock(
      spareLock(layout, fingerprint),
      () => isIdle(fingerprint) && discard(layout, layout.spares(fingerprint)),
    );
  }
  return idle.length;
}

async function fill(context: Context, repository: Repository, commit: string): Promise<void> {
  const { layout, signal } = context;
  const ready = readySpare(layout, repository.fingerprint);
  const settings = checkoutSettings(context.host, repository);
  const present = readSpareFacts(ready);
  if (present?.commit === commit && present.settings === settings && present.filledAt) return;

  context.notify('progress', 'Checking out a spare');
  const draft = join(layout.spares(repository.fingerprint), 'draft');
  discard(layout, ready, draft);
  makePrivateFolder(draft);
  fs.mkdirSync(spareIn(draft).files);
  const git = withScratchIndex(
    context.git.withoutHooks().at(repository.commonDir, spareIn(draft).files),
    draft,
  );
  const [items] = await Promise.all([listTree(git, commit), readTree(git, commit)]);
  // A filter may give other bytes at another time or place, so its files wait for the real worktree.
  const filtered = await attributeValues(
    git,
    'filter',
    items.map(({ path }) => path),
  );
  await checkOutFiles(
    inParallelIfSafe(git, repository.config),
    items.map(({ path }) => path).filter((path) => !filtered.has(path)),
    signal,
  );
  // Git reads again, at every look, any file written in the same second as its index.
  await sleep(Math.max(SLACK_MS, 1020 - (context.host.now() % 1000)), undefined, { signal });
  await refreshIndex(git);
  // From now on change times show any write, so a create need not ask git.
  const [filledAt, partial] = [await nextFileTime(draft), filtered.size > 0];
  if (await differsFromIndex(git, { mayLackFiles: partial })) return discard(layout, draft);
  writeSpareFacts(draft, { commit, settings, partial, filledAt });
  fs.renameSync(draft, ready);
}
