import { remoteCounterpart, remotesOf, splitRemoteBranch } from '../../git/counterpart.ts';
import type { Git } from '../../git/git.ts';
import { fullRefName, HEADS, listRefs, REMOTES, resolveCommit } from '../../git/refs.ts';
import type { Repository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import type { Context } from '../core/context.ts';
import { freshDefaultBranch } from './fetch.ts';

export type Base = Pick<
  Entry,
  'baseRef' | 'baseCommit' | 'target' | 'targetCommit' | 'confined' | 'untrusted'
>;

export type BaseRequest = {
  baseRef?: string;
  /** Start from the local target when it contains the remote's tip, to build on what was merged there. */
  preferLocal?: boolean;
  /** Chosen already, so that nothing is looked up. */
  base?: Base;
};

/** A local branch or its remote counterpart. `own` counts the commits that the other one lacks. */
type Side = { name: string; label: string; commit: string | undefined; own: number };

export async function chooseBase(
  context: Context,
  repository: Repository,
  request: BaseRequest,
): Promise<Base> {
  if (request.base) return request.base;
  if (request.baseRef !== undefined) {
    const base = await namedBase(context, repository, request.baseRef);
    return isStrangers(context, repository, base.target) ? { ...base, untrusted: true } : base;
  }
  const fetched = await freshDefaultBranch(context, repository);
  if (!fetched) return namedBase(context, repository, 'HEAD');

  const target = fetched.branch;
  const { local, remote } = await compare(context, repository, target, `${fetched.remote}/${target}`);
  const isLocal = request.preferLocal && local.own > 0 && remote.own === 0;
  const [base, other] = isLocal ? [local, remote] : [remote, local];
  if (!base.commit) return namedBase(context, repository, 'HEAD');
  tellDifference(context, base, other);
  return { baseRef: base.name, baseCommit: base.commit, target, targetCommit: local.commit ?? null };
}

/** What starts from a stranger's code holds it too. */
function isStrangers({ registry }: Context, { commonDir }: Repository, branch: string | undefined): boolean {
  const { worktrees } = registry.read();
  return (
    worktrees.findLast((entry) => entry.commonDir === commonDir && entry.branch === branch)?.untrusted ===
    true
  );
}

async function namedBase(context: Context, repository: Repository, baseRef: string): Promise<Base> {
  const git = context.git.at(repository.gitDir);
  const isWellFormed = /^[^-]/.test(baseRef) && !baseRef.includes('\0');
  const ref = isWellFormed ? await qualify(git, baseRef) : undefined;
  const baseCommit = ref && (await resolveCommit(git, ref));
  if (!ref || !baseCommit)
    throw noSuchBase(repository, baseRef, isWellFormed ? await onRemotes(git, repository, baseRef) : []);

  const isLocal = ref.startsWith(HEADS);
  // Such as "refs/heads/main~2", which is a commit and not a branch.
  if (/[~^:]|@\{/.test(ref) || !(isLocal || ref.startsWith(REMOTES))) return { baseRef, baseCommit };
  const { config } = repository;
  const target = isLocal
    ? ref.slice(HEADS.length)
    : splitRemoteBranch(config, ref.slice(REMOTES.length)).branch;
  const remoteRef = isLocal ? remoteCounterpart(config, target) : ref;
  if (!remoteRef) return { baseRef, baseCommit, target, targetCommit: baseCommit };
  const { local, remote } = await compare(context, repository, target, remoteRef.slice(REMOTES.length));
  tellDifference(context, isLocal ? local : remote, isLocal ? remote : local);
  return { baseRef, baseCommit, target, targetCommit: isLocal ? baseCommit : (local.commit ?? null) };
}

/** A branch wins over a tag of the same name, so that every name that `branches` lists works. */
async function qualify(git: Git, revision: string): Promise<string> {
  const candidates = revision === 'HEAD' ? [] : [HEADS + revision, REMOTES + revision];
  const refs = candidates.length > 0 ? await listRefs(git, ...candidates) : [];
  const branch = refs.find(({ name }) => candidates.includes(name));
  return branch?.pointsTo ?? branch?.name ?? (await fullRefName(git, revision)) ?? revision;
}

async function compare(context: Context, repository: Repository, localName: string, remoteName: string) {
  const names = [HEADS + localName, REMOTES + remoteName];
  const refs = await listRefs(context.git.at(repository.gitDir), ...names);
  const [here, there] = names.map((wanted) => refs.find(({ name }) => name === wanted)?.id);
  const { ahead, behind } =
    here && there && here !== there
      ? await (await context.openReader(repository.commonDir)).aheadBehind(here, there)
      : { ahead: 0, behind: 0 };
  const local: Side = { name: localName, label: `local ${localName}`, commit: here, own: ahead };
  const remote: Side = { name: remoteName, label: remoteName, commit: there, own: behind };
  return { local, remote };
}

function tellDifference(context: Context, base: Side, other: Side): void {
  const lacks = (has: Side, lacking: Side) => `has ${count(has.own, 'commit')} that ${lacking.label} lacks`;
  if (other.own > 0) {
    const subject = other.label.replace(/^local /, 'Local ');
    const remedy = `--base-ref ${other.name} would start from there`;
    context.notify('warning', `${subject} ${lacks(other, base)}; ${remedy}.`);
  }
  if (base.own > 0) context.notify('info', `Starting from ${base.label}, which ${lacks(base, other)}.`);
}

/** The full names of the remote branches that are called `branch`. */
async function onRemotes(git: Git, { config }: Repository, branch: string): Promise<string[]> {
  const names = remotesOf(config).map((remote) => `${REMOTES}${remote}/${branch}`);
  const refs = names.length > 0 ? await listRefs(git, ...names) : [];
  return refs.filter(({ name }) => names.includes(name)).map(({ name }) => name.slice(REMOTES.length));
}

function noSuchBase({ root }: Repository, baseRef: string, fullNames: readonly string[]): CoppiceError {
  if (baseRef === 'HEAD')
    return new CoppiceError(
      'no-commits',
      `${root} has no commits yet.`,
      'Make a first commit to branch from.',
    );
  if (fullNames.length > 0) {
    const message = `The base "${baseRef}" exists only on a remote, as ${fullNames.join(' and ')}.`;
    return new CoppiceError('bad-ref', message, `Use --base-ref ${fullNames.join(' or ')}.`);
  }
  const message = `The base "${baseRef}" is not a branch, tag or commit in ${root}.`;
  return new CoppiceError('bad-ref', message, '"coppice branches" lists the branches.');
}
