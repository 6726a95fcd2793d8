import { CoppiceError } from '../model/errors.ts';
import { type RawPath, splitAtNul } from '../system/raw-path.ts';
import { type Git, gitFailure } from './git.ts';
import { literally } from './index-file.ts';

export type Status = {
  head: string | undefined;
  branch: string | undefined;
  staged: RawPath[];
  unstaged: RawPath[];
  conflicted: RawPath[];
  /** A nested repository ends with a slash. */
  untracked: RawPath[];
  /** If asked for: what a pattern ignores. A folder ends with a slash. */
  ignored?: RawPath[];
  /** Git's own words, which include the ids of what is staged. */
  listing: Buffer;
};

/** Looking into a submodule runs git there, under whatever settings its files hold. */
export async function readStatus(
  git: Git,
  options: { intoSubmodules: boolean; trackedOnly?: boolean; withIgnored?: boolean },
): Promise<Status> {
  const submodules = `--ignore-submodules=${options.intoSubmodules ? 'none' : 'dirty'}`;
  const args = [
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    options.trackedOnly ? '-uno' : '-uall',
    submodules,
    ...(options.withIgnored ? ['--ignored=matching'] : []),
  ];
  const result = await literally(git).attempt(args);
  if (result.code !== 0) throw gitFailure(args, result);
  // Git only warns, and its answer then leaves that folder out.
  const [unreadable, folder] = /could not open directory ('.*').*/.exec(result.stderr) ?? [];
  if (unreadable) {
    throw new CoppiceError(
      'git-failed',
      `The folder ${folder} cannot be read, so what has changed in it is not known. (git status ${unreadable})`,
      'Make that folder readable, then try again.',
    );
  }
  // Ignored paths come last.
  const firstIgnored = result.stdout.indexOf('\0! ') + 1 || result.stdout.length;
  const status: Status = {
    head: undefined,
    branch: undefined,
    staged: [],
    unstaged: [],
    conflicted: [],
    untracked: [],
    ignored: splitAtNul(result.stdout.subarray(firstIgnored)).map((row) => row.slice(2)),
    listing: result.stdout.subarray(0, firstIgnored),
  };
  for (const row of splitAtNul(status.listing)) {
    const fields = row.split(' ');
    const [kind, code = '', value = ''] = fields;
    if (kind === '?') status.untracked.push(row.slice(2));
    if (kind === 'u') status.conflicted.push(fields.slice(10).join(' '));
    if (kind === '1' && code[0] !== '.') status.staged.push(fields.slice(8).join(' '));
    if (kind === '1' && code[1] !== '.') status.unstaged.push(fields.slice(8).join(' '));
    if (kind === '#' && code === 'branch.oid' && value !== '(initial)') status.head = value;
    if (kind === '#' && code === 'branch.head' && value !== '(detached)') {
      status.branch = Buffer.from(value, 'latin1').toString();
    }
  }
  return status;
}

export function changedPaths({ staged, unstaged, conflicted, untracked }: Status): RawPath[] {
  return [...new Set([...staged, ...unstaged, ...conflicted, ...untracked])];
}

/** Whether any file differs from the index or is not in it, ignored files and empty folders included. */
export async function differsFromIndex(
  git: Git,
  { mayLackFiles }: { mayLackFiles: boolean },
): Promise<boolean> {
  const answers = await Promise.all([
    git.text([
      'diff-files',
      '--name-only',
      '--ignore-submodules=dirty',
      ...(mayLackFiles ? ['--diff-filter=d'] : []),
    ]),
    git.text(['ls-files', '--others', '--directory']),
  ]);
  return answers.some(Boolean);
}

/** The tracked files that are gone, or whose inode, size or times are not those in the index. None is read. */
export async function unlikeIndexDetails(git: Git): Promise<RawPath[]> {
  return splitAtNul(await git.bytes(['diff-files', '--name-only', '-z', '--ignore-submodules=all']));
}
