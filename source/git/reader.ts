import type { ChangedFile, CommitSummary } from '../model/history.ts';
import type { FilePatch, PatchRequest } from './file-patches.ts';
import type { Git } from './git.ts';
import { programReader } from './reader-program.ts';
import type { Ref } from './refs.ts';

/** Questions about refs and objects alone. Commits are given by their full ids. */
export interface Reader {
  readonly backend: 'nodegit' | 'git';
  /** Local and remote-tracking branches, by full name, sorted. */
  branches(): Promise<Ref[]>;
  /** The branch that the main checkout is on. */
  headBranch(): Promise<string | undefined>;
  aheadBehind(commit: string, other: string): Promise<{ ahead: number; behind: number }>;
  mergeBase(one: string, other: string): Promise<string | undefined>;
  /** What `tip` has and `exclude` lacks, newest first. */
  commits(tip: string, exclude: string, limit: number): Promise<CommitSummary[]>;
  changedFiles(from: string, to: string): Promise<ChangedFile[]>;
  /** Between two trees or commits. */
  filePatches(request: PatchRequest & { to: string }): Promise<FilePatch[]>;
  /** By its id or as `TREE:PATH`. Nothing if there is none, or it is over `maxBytes`. */
  blob(name: string, maxBytes: number): Promise<Buffer | undefined>;
}

export type OpenReader = (commonDir: string) => Promise<Reader>;

/** nodegit answers ten times sooner than a new git process, but is slow to load: it pays in a process that stays. */
export function readers(git: Git, options: { longLived: boolean }): OpenReader {
  return async (commonDir) => {
    const program = programReader(git.at(commonDir));
    const quick = options.longLived && (await (await import('./reader-nodegit.ts')).nodegitReader(commonDir));
    if (!quick) return program;
    return {
      ...quick,
      filePatches: async (asked) => (await quick.filePatches(asked)) ?? program.filePatches(asked),
    };
  };
}

export async function bestBackend(): Promise<Reader['backend']> {
  return (await import('./reader-nodegit.ts')).loadNodegit() ? 'nodegit' : 'git';
}
