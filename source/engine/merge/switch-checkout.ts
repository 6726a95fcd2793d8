import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type GitConfig, readConfig } from '../../git/config.ts';
import type { Git } from '../../git/git.ts';
import {
  checkOutFiles,
  editIndex,
  MODE,
  readIndex,
  refreshIndex,
  withScratchIndex,
} from '../../git/index-file.ts';
import { markLeftOut, switchIndex } from '../../git/merge.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import { readHead, resolveCommit } from '../../git/refs.ts';
import { messageOf } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { exists, lstat } from '../../system/files.ts';
import { fromRaw, onDisk, parentOf } from '../../system/raw-path.ts';
import {
  type Exchange,
  exchangeBack,
  exchangeFiles,
  filtersRunInCheckout,
  newFilesIn,
  planExchange,
  stampFiles,
} from '../checkout/exchange-files.ts';
import { dropEmptyFolders } from '../checkout/whole-files.ts';
import type { Context } from '../core/context.ts';
import { cannotMove, type Move } from './move.ts';
import { differingFrom, expectNoHarm } from './users-checkout.ts';

const MAX_TRIES = 6;
const RETRY_MS = 100;

/** Takes the files and index of a checkout to where its branch is about to go. */
export async function switchCheckout(
  context: Context,
  git: Git,
  exchange: Exchange & { gitDir: string },
  move: Move,
) {
  await writeNewFiles(git, exchange, move);
  const steps = await planExchange(exchange, move);
  // Writing may have taken minutes. From here on, the stamps show what else is written.
  const stamps = stampFiles(exchange.root, steps);
  await expectNoHarm(context, git, exchange.root, move);
  await exchangeFiles(exchange, steps, stamps, (path) =>
    cannotMove(
      move,
      `${fromRaw(path)} in ${exchange.root} was written meanwhile`,
      'Stash or move that file first.',
    ),
  );
  await patiently(() => switchIndex(git, move.from, move.to, { withFiles: false }));
  const leftOut = move.changes.filter(
    ({ change, path }) => change !== 'D' && !exists(onDisk(exchange.root, path)),
  );
  await patiently(() =>
    markLeftOut(
      git,
      leftOut.map(({ path }) => path),
    ),
  );
}

/** Git checks out what changes into an empty folder, with the attributes and sparse patterns that will hold. */
async function writeNewFiles(git: Git, { root, staging, gitDir }: Exchange & { gitDir: string }, move: Move) {
  const config = await readConfig(git);
  fs.mkdirSync(newFilesIn(staging), { recursive: true });
  fs.writeFileSync(join(staging, '.gitignore'), '*\n');
  const aside = withScratchIndex(
    git.withoutHooks().at(gitDir, newFilesIn(staging)),
    staging,
    join(gitDir, 'index'),
  )
    .withConfig({ 'core.sparseCheckout': String(isSparse(config)), ...filtersRunInCheckout(config) })
    .withEnv({ COPPICE_CHECKOUT: root });
  await switchIndex(aside, move.from, move.to, { withFiles: true });
}

const isSparse = (config: GitConfig) => config.isTrue('core.sparsecheckout');

/** An editor that polls `git status` takes the index for a moment. */
async function patiently(changeIndex: () => Promise<void>): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await changeIndex();
    } catch (error) {
      if (tries === MAX_TRIES || !messageOf(error).includes('index.lock')) throw error;
      await sleep(RETRY_MS * tries);
    }
  }
}

/** Puts a checkout back after a move whose branch did not move. What a person has done since stays. */
export async function switchBack(context: Context, git: Git, exchange: Exchange, move: Move): Promise<void> {
  const head = (await resolveCommit(git, 'HEAD')) ?? move.from;
  const committedSince = new Set((await diffTrees(git, move.from, head)).map(({ path }) => path));
  const rewritten = await exchangeBack(exchange, committedSince);
  if (rewritten.length > 0) {
    const files = `${someOf(rewritten.map(fromRaw), 10)} in ${exchange.root}`;
    context.notify(
      'warning',
      `Written meanwhile, so not put back: ${files}. "git diff" shows what is there.`,
    );
  }
  // This makes room for the index.
  fs.rmSync(exchange.staging, { recursive: true, force: true });
  await unstage(
    git,
    exchange.root,
    move.changes.filter(({ path }) => !committedSince.has(path)),
  );
  await refreshIndex(git);
}

async function unstage(git: Git, root: string, changes: readonly TreeChange[]): Promise<void> {
  const index = new Map((await readIndex(git)).map((entry) => [entry.path, entry]));
  const staged = changes.filter(({ path, id, mode, change }) =>
    change === 'D' ? !index.has(path) : index.get(path)?.id === id && index.get(path)?.mode === mode,
  );
  const old = staged.filter((change) => !isAdded(change)).map(({ path, before }) => ({ path, ...before }));
  await patiently(() => editIndex(git, { remove: staged.filter(isAdded), set: old }));
  const absent = old.map(({ path }) => path).filter((path) => !exists(onDisk(root, path)));
  if (absent.length > 0 && isSparse(await readConfig(git))) await patiently(() => markLeftOut(git, absent));
}

const isAdded = ({ change }: TreeChange) => change === 'A';

/**
 * As `switchBack`, for an intent without a staging folder. Every path that the move changes was clean
 * beforehand, so one that is now the new version, empty or gone is git's doing. Any other is the user's.
 */
export async function switchBackInPlace(context: Context, git: Git, root: string, move: Move) {
  const { branch, head } = await readHead(git);
  if (branch !== move.branch || head !== move.from) return;
  const leftOut = new Set(
    (await readIndex(git)).filter((entry) => entry.skipWorktree).map(({ path }) => path),
  );
  const files = move.changes.filter(
    ({ path, mode, before }) =>
      mode !== MODE.submodule && before.mode !== MODE.submodule && !leftOut.has(path),
  );
  const unlikeNew = new Set(
    await differingFrom(
      context,
      git,
      files.filter(({ change }) => change !== 'D'),
    ),
  );
  const written = files.filter(({ path, change }) => {
    const stats = lstat(onDisk(root, path));
    if (!stats || stats.isDirectory()) return change !== 'A';
    return stats.size === 0 || (change !== 'D' && !unlikeNew.has(path));
  });
  await unstage(git, root, move.changes);
  for (const { path } of written.filter(isAdded)) {
    fs.unlinkSync(onDisk(root, path));
    dropEmptyFolders(root, parentOf(path), new Set(['']));
  }
  const isFree = ({ path }: TreeChange) => !lstat(onDisk(root, path))?.isDirectory();
  await checkOutFiles(
    git,
    written.filter((change) => !isAdded(change) && isFree(change)).map(({ path }) => path),
  );
}
