import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { ChangedFile } from '../model/history.ts';
import { exists, lstat } from '../system/files.ts';
import type { FilePatch } from './file-patches.ts';
import { patchesBetween } from './nodegit-patches.ts';
import type { NativeRepository, Nodegit } from './nodegit-types.ts';
import type { Reader } from './reader.ts';
import { usesReftable } from './reflog.ts';
import { HEADS, REMOTES } from './refs.ts';

/** It leaves to the git program the patches that it cannot give exactly. */
type QuickReader = Omit<Reader, 'filePatches'> & {
  filePatches(...request: Parameters<Reader['filePatches']>): Promise<FilePatch[] | undefined>;
};

let loaded: { nodegit?: Nodegit } | undefined;

/** It is an optional dependency, and may have failed to build. */
export function loadNodegit(): Nodegit | undefined {
  try {
    loaded ??= { nodegit: createRequire(import.meta.url)('nodegit') as Nodegit };
  } catch {
    loaded = {};
  }
  return loaded.nodegit;
}

const opened = new Map<string, { inode: number | undefined; reader: Promise<QuickReader | undefined> }>();

/** Gives nothing for a repository that libgit2 cannot open (reftable, SHA-256) or might misread. */
export async function nodegitReader(commonDir: string): Promise<QuickReader | undefined> {
  const nodegit = loadNodegit();
  // libgit2 reads the shallow boundary and the format of refs once, and would miss a deepening or a migration.
  if (!nodegit || exists(join(commonDir, 'shallow')) || usesReftable(commonDir)) return undefined;
  const inode = lstat(commonDir)?.ino;
  if (!opened.has(commonDir) || opened.get(commonDir)?.inode !== inode) {
    const reader = nodegit.Repository.openBare(commonDir).then(
      (repository) => readerOn(nodegit, repository),
      () => undefined,
    );
    opened.set(commonDir, { inode, reader });
  }
  return opened.get(commonDir)?.reader;
}

function readerOn(nodegit: Nodegit, repository: NativeRepository): QuickReader {
  const { Diff, Graph, Merge, Oid, Reference, Revparse, Revwalk } = nodegit;
  const { ENOTFOUND, EINVALIDSPEC } = nodegit.Error.CODE;
  const orNone = (error: { errno?: number }) => {
    if (error.errno === ENOTFOUND || error.errno === EINVALIDSPEC) return undefined;
    throw error;
  };
  const tip = (ref: string) => Reference.nameToId(repository, ref).then((id) => id.tostrS(), orNone);
  const pointsTo = async (ref: string) => {
    const reference = await Reference.lookup(repository, ref).catch(orNone);
    return (reference?.isSymbolic() && reference.symbolicTarget()) || undefined;
  };
  const idOf = async (name: string) => (await Revparse.single(repository, name)).id();
  const treeOf = async (commitOrTree: string) => repository.getTree(await idOf(`${commitOrTree}^{tree}`));
  const changes: Record<number, ChangedFile['change']> = {
    [Diff.DELTA.ADDED]: 'added',
    [Diff.DELTA.DELETED]: 'deleted',
  };

  return {
    backend: 'nodegit',
    headBranch: async () => (await pointsTo('HEAD'))?.replace(HEADS, ''),
    mergeBase: (one, other) => Merge.base(repository, one, other).then((id) => id.tostrS(), orNone),

    async aheadBehind(commit, other) {
      const { ahead, behind } = await Graph.aheadBehind(repository, commit, other);
      return { ahead, behind };
    },

    async branches() {
      const names = (await Reference.list(repository)).filter(
        (name) => name.startsWith(HEADS) || name.startsWith(REMOTES),
      );
      const refs = names.sort().map(async (name) => {
        const id = await tip(name);
        return id ? [{ name, id, pointsTo: await pointsTo(name) }] : [];
      });
      return (await Promise.all(refs)).flat();
    },

    async commits(from, exclude, limit) {
      const walk = repository.createRevWalk();
      walk.sorting(Revwalk.SORT.TOPOLOGICAL, Revwalk.SORT.TIME);
      walk.push(await Oid.fromString(from));
      walk.hide(await Oid.fromString(exclude));
      return (await walk.getCommits(limit)).map((commit) => ({
        id: commit.sha(),
        subject: commit.summary() ?? '',
        author: commit.author().name(),
        at: commit.time() * 1000,
      }));
    },

    async blob(name, maxBytes) {
      const blob = await idOf(name)
        .then((id) => repository.getBlob(id))
        .catch(orNone);
      return blob && blob.rawsize() <= maxBytes ? Buffer.from(blob.content()) : undefined;
    },

    async filePatches(request) {
      const trees = await Promise.all([treeOf(request.from), treeOf(request.to)]);
      return patchesBetween(nodegit, repository, trees, request);
    },

    async changedFiles(from, to) {
      const options = { flags: Diff.OPTION.INCLUDE_TYPECHANGE };
      const diff = await Diff.treeToTree(repository, await treeOf(from), await treeOf(to), options);
      return Array.from({ length: diff.numDeltas() }, (_, index) => {
        const delta = diff.getDelta(index);
        return { path: delta.newFile().path(), change: changes[delta.status()] ?? 'modified' };
      });
    },
  };
}
