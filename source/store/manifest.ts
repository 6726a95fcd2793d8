import { join } from 'node:path';
import type { Entry } from '../model/entry.ts';
import { CoppiceError, hasCode } from '../model/errors.ts';
import type { RawPath } from '../system/raw-path.ts';
import type { Layout } from './layout.ts';
import { readVersioned, writeVersioned } from './versioned.ts';

export type SavedBranch = {
  name: string;
  tip: string;
  /** Its `branch.<name>.*` settings, without that prefix. */
  config: [key: string, value: string][];
  /** In git's own text format, a character for each byte. */
  reflog: string;
};

/** A nested checkout whose `.git` file points elsewhere. */
export type GitLink = {
  path: RawPath;
  /** A submodule's is relative to our admin folder; a nested worktree's is absolute. */
  gitDir: string;
};

/** How the files of a checkout differ from a plain checkout of its snapshot commit. */
export type FilePlan = {
  /** Files and whole folders that are in the private store. */
  kept: { path: RawPath; size: number }[];
  /** Files that are their blob byte for byte, whatever conversion git would apply. */
  verbatim: RawPath[];
  /** Files and folders in the commit that were not on disk, as in a sparse checkout. */
  absent: RawPath[];
  /** Folders that nothing else would bring back. */
  folders: RawPath[];
  /** The umask that explains most modes, and the modes that it does not. */
  umask: number;
  modes: [RawPath, number][];
  dropped: RawPath[];
  links: GitLink[];
};

export type Manifest = FilePlan & {
  entry: Entry;
  commit: string;
  /** The snapshot ref and its pins, with the objects that they point to. */
  refs: Record<string, string>;
  /** The commit that HEAD was at. */
  head?: string;
  /** The branch that HEAD was on, or that a paused rebase or bisect will return to. */
  headBranch?: string;
  branches: SavedBranch[];
  /** Set when this tree says all that the index did, which is then not kept. */
  indexTree?: string;
  /** Line-ending settings in force when the untouched files were checked out. */
  conversion: Record<string, string>;
  provisioned: { path: RawPath; changed: boolean }[];
  /** When the reading of the files began, by the file system's clock. */
  readAt?: number;
  /** The size of the new and changed files that went into git. */
  newBlobBytes?: number;
  /** Whether the removal meant to leave the worktree's own branch in the repository. */
  keepsBranch?: boolean;
};

/** A removed worktree's part of the private store. */
export function storeOf(layout: Layout, id: string) {
  const root = layout.snapshots(id);
  return {
    root,
    manifest: join(root, 'manifest.json'),
    files: join(root, 'files'),
    admin: join(root, 'git'),
    lfs: join(root, 'lfs'),
  };
}

export function readManifest(layout: Layout, id: string): Manifest {
  const path = storeOf(layout, id).manifest;
  const manifest = readVersioned<Manifest>(path);
  if (manifest?.entry && manifest.commit) return manifest;
  throw new CoppiceError(
    'not-found',
    `The snapshot's manifest ${path} is ${manifest ? 'incomplete' : 'missing'}.`,
    `Its commit may still be there: git show refs/openclaw/snapshots/${id}`,
  );
}

/** Undefined if it is missing or damaged. */
export function intactManifest(layout: Layout, id: string): Manifest | undefined {
  try {
    return readManifest(layout, id);
  } catch (error) {
    if (hasCode(error, 'newer-format')) throw error;
    return undefined;
  }
}

export function writeManifest(layout: Layout, manifest: Manifest): void {
  writeVersioned(storeOf(layout, manifest.entry.id).manifest, manifest);
}
