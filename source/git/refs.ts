import type { Git } from './git.ts';

export const HEADS = 'refs/heads/';
export const REMOTES = 'refs/remotes/';

export type Ref = { name: string; id: string; pointsTo: string | undefined };

/** A pattern matches a whole ref or a folder of them. */
export async function listRefs(git: Git, ...patterns: string[]): Promise<Ref[]> {
  const rows = await git.lines([
    'for-each-ref',
    '--format=%(objectname) %(refname) %(symref)',
    '--',
    ...patterns,
  ]);
  return rows.map((row) => {
    const [id = '', name = '', pointsTo] = row.split(' ');
    return { name, id, pointsTo: pointsTo || undefined };
  });
}

export async function resolveCommit(git: Git, revision: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  const { code, stdout } = await git.attempt(args);
  const id = stdout.toString().trim();
  return code === 0 && /^[0-9a-f]+$/.test(id) ? id : undefined;
}

export async function branchTip(git: Git, branch: string): Promise<string | undefined> {
  return (await listRefs(git, HEADS + branch)).find(({ name }) => name === HEADS + branch)?.id;
}

/** The ref that a revision such as `HEAD` or `origin/HEAD` stands for, if it is one. */
export async function fullRefName(git: Git, revision: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', revision];
  const name = (await git.attempt(args)).stdout.toString().trim();
  return name.startsWith('refs/') ? name : undefined;
}

export async function currentBranch(git: Git): Promise<string | undefined> {
  return (await git.optional(['symbolic-ref', '--quiet', 'HEAD']))?.replace(HEADS, '');
}

export async function readHead(git: Git): Promise<{ head?: string; branch?: string }> {
  const both = await git.attempt(['rev-parse', 'HEAD^{commit}', '--symbolic-full-name', 'HEAD', '--']);
  const [id, name] = both.stdout.toString().split('\n');
  if (both.code === 0 && name?.startsWith(HEADS)) return { head: id, branch: name.slice(HEADS.length) };
  // It is detached, or on a branch with no commit.
  const [head, branch] = await Promise.all([resolveCommit(git, 'HEAD'), currentBranch(git)]);
  return { head, branch };
}

export async function pointHeadAt(git: Git, branch: string): Promise<void> {
  await git.text(['symbolic-ref', 'HEAD', HEADS + branch]);
}

/** `to` absent deletes the ref. `from` makes the change conditional. */
export type RefChange = { ref: string; to?: string; from?: string };

/** All of them or none. */
export async function changeRefs(git: Git, changes: readonly RefChange[]): Promise<void> {
  if (changes.length === 0) return;
  const commands = changes.map(({ ref, to, from = '' }) =>
    to ? `update ${ref}\0${to}\0${from}\0` : `delete ${ref}\0${from}\0`,
  );
  await git.text(['update-ref', '--no-deref', '--stdin', '-z'], { input: commands.join('') });
}

/** Fails if the branch exists. `message` becomes its first reflog entry. */
export async function createBranch(git: Git, branch: string, commit: string, message: string): Promise<void> {
  await git.text(['update-ref', '--create-reflog', '-m', message, HEADS + branch, commit, '']);
}

/** The existing branch that rules out `branch`: itself, a folder of its name, or one inside it. */
export async function branchInTheWay(git: Git, branch: string): Promise<Ref | undefined> {
  const wanted = HEADS + branch;
  const refs = await listRefs(git, HEADS + branch.split('/')[0]);
  return refs.find(({ name }) => `${wanted}/`.startsWith(`${name}/`) || name.startsWith(`${wanted}/`));
}

export async function isValidBranchName(git: Git, branch: string): Promise<boolean> {
  return !branch.startsWith('-') && (await git.attempt(['check-ref-format', HEADS + branch])).code === 0;
}

export function treeOf(git: Git, commit: string): Promise<string> {
  return git.text(['rev-parse', '--verify', `${commit}^{tree}`]);
}
