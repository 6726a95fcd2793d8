import { type Git, gitFailure } from './git.ts';
import { unprompted } from './network.ts';
import { HEADS } from './refs.ts';

/** Who refused a push, and all that they said. */
export type Refusal = { by: 'lease' | 'remote' | 'hook'; words: string };

/** Pushes a branch to its own name. With `replacing`, it replaces that very commit, and no other. */
export async function pushBranch(
  git: Git,
  { remote, branch, replacing }: { remote: string; branch: string; replacing?: string },
  signal?: AbortSignal,
): Promise<Refusal | undefined> {
  const ref = HEADS + branch;
  const lease = replacing ? [`--force-with-lease=${ref}:${replacing}`] : [];
  const args = ['push', '--porcelain', '--no-force-if-includes', ...lease, '--', remote, `${ref}:${ref}`];
  const result = await unprompted(git).attempt(args, { signal });
  const lines = result.stdout.toString().split('\n');
  const [flag, , summary = ''] = lines.find((line) => line.includes(`\t${ref}:${ref}\t`))?.split('\t') ?? [];
  // A tag that follows the branch may be refused while the branch is not.
  if (result.code === 0 || (flag !== undefined && flag !== '!')) return undefined;
  const said = (parts: string[]) =>
    parts
      .map((line) => line.trimEnd())
      .filter((line) => !/^(hint:|error: failed to push|remote:$|$)/.test(line))
      .slice(-20)
      .join('\n');
  const errors = result.stderr.split('\n');
  if (flag)
    return { by: summary.startsWith('[rejected]') ? 'lease' : 'remote', words: said([summary, ...errors]) };
  // Git itself dies with 128. With 1 and no line for the branch, it never got to send it.
  if (result.code === 1 && !/^fatal: (the remote end|Could not read)/m.test(result.stderr))
    return { by: 'hook', words: said([...lines, ...errors]) };
  throw gitFailure(args, result);
}

/** A remote may be pushed to at another address than it is fetched from. */
export async function pushAddressOf(git: Git, remote: string): Promise<string> {
  const [fetching, pushing] = await Promise.all(
    [[], ['--push']].map((option) => git.attempt(['remote', 'get-url', ...option, '--', remote])),
  );
  const address = pushing?.stdout.toString().trim();
  return address && address !== fetching?.stdout.toString().trim() ? address : remote;
}

/** The commits of `tip` that none of `others` has, as a short id, an author and a subject each. */
export function describeLacking(git: Git, tip: string, others: Iterable<string>): Promise<string[]> {
  const input = [tip, ...[...others].map((id) => `^${id}`), ''].join('\n');
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%h "%s" by %an'];
  return git.lines(['rev-list', '--ignore-missing', ...format, '--stdin'], { input });
}

/** Every path that a commit of `tip` adds, if no remote has that commit. */
export function addedByUnpushed(git: Git, tip: string): Promise<Buffer> {
  const names = ['--format=', '--name-only', '-z', '--no-renames', '--diff-filter=A', '--no-show-signature'];
  return git.bytes(['log', ...names, tip, '--not', '--remotes', '--']);
}
