import fs from 'node:fs';
import type { Git } from '../../git/git.ts';
import { findObjects, writeHoldingTree, writeOwnCommit } from '../../git/objects.ts';
import { allLoggedCommits, readReflog, usesReftable } from '../../git/reflog.ts';
import { changeRefs, listRefs } from '../../git/refs.ts';
import { pinRefsFor, snapshotRefFor } from '../../model/names.ts';
import { onDisk } from '../../system/raw-path.ts';
import { walk } from '../../system/trees.ts';

const FULL_IDS = /\b(?:[0-9a-f]{40}|[0-9a-f]{64})\b/g;
/** To-do lists and patches abbreviate. */
const ANY_IDS = /\b[0-9a-f]{7,64}\b/g;
/** Binary, or other repositories' own. */
const NOT_TEXT = /^(index|sharedindex\..*|modules|reftable|lfs|fsmonitor--daemon.*)$/;
const MAX_TEXT_BYTES = 64 * 1024 * 1024;
const PSEUDO_REFS = [
  'ORIG_HEAD',
  'REBASE_HEAD',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  'BISECT_HEAD',
  'AUTO_MERGE',
  'MERGE_AUTOSTASH',
];

export const idsIn = (reflog: string): string[] => reflog.match(FULL_IDS) ?? [];

/**
 * Whatever the worktree's git state may refer to. Reading every file for ids, rather than knowing each
 * operation's files, also covers operations that git has yet to invent.
 */
export async function namesInGitState(
  git: Git,
  adminDir: string,
  isWanted = (_path: string) => true,
): Promise<string[]> {
  const found: string[][] = [];
  await walk(adminDir, (path, item) => {
    if (NOT_TEXT.test(path) || !isWanted(path)) return false;
    if (item.isFile() && fs.statSync(onDisk(adminDir, path)).size <= MAX_TEXT_BYTES) {
      const text = fs.readFileSync(onDisk(adminDir, path), 'latin1');
      found.push(path.startsWith('logs/') ? idsIn(text) : (text.match(ANY_IDS) ?? []));
    }
    return true;
  });
  if (usesReftable(adminDir)) {
    const ownRefs = await listRefs(git, 'refs/bisect/', 'refs/rewritten/', 'refs/worktree/');
    // Git shows no reflog for a HEAD on an orphan branch, except among all the others.
    const logged = (await readReflog(git, adminDir, 'HEAD')) || (await allLoggedCommits(git));
    found.push(
      PSEUDO_REFS,
      ownRefs.map(({ id }) => id),
      idsIn(logged),
    );
  }
  return found.flat();
}

/** Publishes the snapshot, with refs of our own that keep `names` from `git gc`. */
export async function writeSnapshotRefs(
  git: Git,
  snapshot: { id: string; commit: string; at: number },
  names: string[],
) {
  const [objects, earlier] = await Promise.all([
    findObjects(git, new Set([snapshot.commit, ...names])),
    snapshotRefsOf(git, snapshot.id),
  ]);
  const idsOf = (type: string) => objects.filter((object) => object.type === type).map(({ id }) => id);
  const tree = await writeHoldingTree(
    git,
    objects.filter(({ type }) => type === 'blob' || type === 'tree'),
  );
  const message = `Keeps what snapshot ${snapshot.id} needs besides its own commit`;
  const pin = await writeOwnCommit(git, { tree, parents: idsOf('commit'), message, at: snapshot.at });
  const pins = pinRefsFor(snapshot.id);
  const wanted = new Map([
    [snapshotRefFor(snapshot.id), snapshot.commit],
    [`${pins}commit`, pin],
    ...idsOf('tag').map((id) => [`${pins}tag-${id}`, id] as const),
  ]);
  await changeRefs(
    git,
    [...new Set([...earlier, ...wanted.keys()])].map((ref) => ({ ref, to: wanted.get(ref) })),
  );
  return Object.fromEntries(wanted);
}

export async function snapshotRefsOf(git: Git, id: string): Promise<string[]> {
  return (await listRefs(git, snapshotRefFor(id), pinRefsFor(id))).map(({ name }) => name);
}
