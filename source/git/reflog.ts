import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { exists, unlessMissing, writeDurably } from '../system/files.ts';
import { fromRaw } from '../system/raw-path.ts';
import type { Git } from './git.ts';
import { HEADS, pointHeadAt } from './refs.ts';

// A reflog travels as git's text format: "<old> <new> <name> <<email>> <seconds> <zone>\t<message>".

export const usesReftable = (gitDir: string) => exists(join(gitDir, 'reftable'));

export async function readReflog(git: Git, gitDir: string, ref: string): Promise<string> {
  if (!usesReftable(gitDir))
    return unlessMissing(() => fs.readFileSync(join(gitDir, 'logs', ref), 'latin1')) ?? '';
  const format = '--format=%H %gn <%ge> %gd%x09%gs';
  const { stdout } = await git
    .at(gitDir)
    .attempt(['log', '-g', '--no-show-signature', '--date=raw', format, ref, '--']);
  let previous: string | undefined;
  const rows = stdout.toString('latin1').split('\n').filter(Boolean).reverse();
  return rows
    .map((row) => {
      const id = row.slice(0, row.indexOf(' '));
      const line = `${previous ?? '0'.repeat(id.length)} ${row.replace(/> \S+?@\{(.+?)\}\t/, '> $1\t')}\n`;
      previous = id;
      return line;
    })
    .join('');
}

/** The commits in every reflog that this worktree sees, one a line. */
export function allLoggedCommits(git: Git): Promise<string> {
  return git.text(['rev-list', '--no-walk', '--single-worktree', '--reflog']);
}

/** Puts HEAD on a branch that is at the same commit. `git symbolic-ref` alone would log that as a move. */
export async function renameHeadBranch(git: Git, gitDir: string, branch: string): Promise<void> {
  if (!usesReftable(gitDir)) return writeDurably(join(gitDir, 'HEAD'), `ref: ${HEADS}${branch}\n`);
  const before = await readReflog(git, gitDir, 'HEAD');
  await pointHeadAt(git, branch);
  if ((await readReflog(git, gitDir, 'HEAD')).length > before.length)
    await git.text(['reflog', 'delete', 'HEAD@{0}']);
}

/** Replaces the reflog of a branch that is at `tip`. */
export async function writeReflog(
  anyGit: Git,
  commonDir: string,
  branch: string,
  tip: string,
  reflog: string,
) {
  const ref = HEADS + branch;
  if (!usesReftable(commonDir)) {
    const path = join(commonDir, 'logs', ref);
    fs.mkdirSync(dirname(path), { recursive: true });
    return fs.writeFileSync(path, reflog, 'latin1');
  }
  // A reftable has no file to put back, so its history is made again, move by move.
  const git = anyGit.at(commonDir).withoutHooks();
  await git.text(['update-ref', '-d', ref]);
  for (const [, id = '', name, email, date, message] of fromRaw(reflog).matchAll(
    /^\w+ (\w+) (.*?) <(.*?)> (\d+ \S+)\t?(.*)$/gm,
  )) {
    await git
      .withEnv({ GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email, GIT_COMMITTER_DATE: `@${date}` })
      .attempt(['update-ref', '--create-reflog', ...(message ? ['-m', message] : []), ref, id]);
  }
  await git.text(['update-ref', ref, tip]);
}
