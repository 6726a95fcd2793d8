import { CoppiceError } from '../model/errors.ts';
import type { Finished } from '../system/process.ts';

export const IF_MOVED = 'If the repository has moved, run "coppice doctor --fix" in it.';

/** Git has one exit code for all of these, so its words, which we ask for in English, tell them apart. */
const CAUSES: [words: RegExp, state: string, hint: string][] = [
  [
    /No space left on device|Disk quota exceeded|Out of diskspace/,
    'The disk is full.',
    'Free some disk space, then try again.',
  ],
  [
    /^(fatal|error): (insufficient permission for adding an object|.*(unable to|could not|cannot) (create|write|lock).*: (Permission denied|Read-only file system))/im,
    'Git may not write there.',
    'Check who owns the repository and whether its disk is read-only, then try again.',
  ],
  [
    /^(Author|Committer) identity unknown/m,
    'Git does not know your name and address, which a commit needs.',
    'Set user.name and user.email with "git config --global", then try again.',
  ],
  [
    /^fatal: could not fetch \w+ from promisor remote/m,
    'This partial clone lacks a file, and its remote cannot be reached.',
    'Try again when "git fetch" works.',
  ],
  [
    /^fatal: detected dubious ownership/m,
    'The repository belongs to another user, so git will not open it.',
    'If you trust it, add it to safe.directory in your global git config.',
  ],
  [
    /^fatal: (not a git repository|gitfile does not point to a valid repository)/m,
    'The repository is no longer where it was.',
    IF_MOVED,
  ],
  [
    /^fatal: (unknown repository extension|Expected git repo version)/m,
    'The repository has a format that this git is too old to read.',
    'Put the newer git first on PATH, and restart any gateway.',
  ],
  [
    /^fatal: bad (config line|\w+ config value)/m,
    "There is a mistake in git's config.",
    'Correct that setting, then try again.',
  ],
  [
    /^(fatal|error): .*\.lock': File exists/m,
    'Another git command is at work in the repository, or one that was killed has left its lock.',
    'Try again. If no git is running, delete that .lock file first.',
  ],
  [
    /^fatal: .*index file (corrupt|smaller than expected)/m,
    "Git's index of the checkout is damaged. The files themselves are not affected.",
    'In that checkout, delete the file that "git rev-parse --git-path index" names, then run "git reset". What was staged becomes unstaged.',
  ],
  [
    /^(fatal|error): (bad (tree )?object|unable to read (tree )?\(?[0-9a-f]{40}|Not a valid commit name [0-9a-f]{40}|Invalid (revision range|symmetric difference expression) [0-9a-f]{40})/m,
    'The repository lacks a commit or file that it once had, as after it is cloned again.',
    '"coppice doctor" says what can be saved.',
  ],
];

/** Our words and the next step where the cause is a known one; git's words follow as a detail. */
export function gitFailure(args: readonly string[], { code, stderr }: Finished): CoppiceError {
  const cause = stderr.trim().split('\n').slice(-12).join('\n') || `exit code ${code}`;
  const detail = `git ${args[0]} failed: ${cause}`;
  const [, state, hint] = CAUSES.find(([words]) => words.test(stderr)) ?? [];
  return new CoppiceError('git-failed', state ? `${state} (${detail})` : detail, hint);
}
