import type { Git } from '../../git/git.ts';
import { isAncestor } from '../../git/history.ts';
import { fullRefName, HEADS, listRefs, REMOTES, resolveCommit } from '../../git/refs.ts';
import type { Repository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import type { Context } from '../context.ts';
import { freshDefaultBranch } from './fetch.ts';

export type Base = Pick<Entry, 'baseRef' | 'baseCommit' | 'target' | 'confined'>;

export type BaseRequest = {
  baseRef?: string;
  /** Start from the local target when it contains the remote's tip, to build on what was merged there. */
  preferLocal?: boolean;
  /** Chosen already, so that nothing is looked up. */
  base?: Base;
};

export async function chooseBase(
  context: Context,
  repository: Repository,
  request: BaseRequest,
): Promise<Base> {
  if (request.base) return request.base;
  const git = context.git.at(repository.gitDir);
  if (request.baseRef !== undefined) return namedBase(git, repository, request.baseRef);

  const target = await freshDefaultBranch(context, repository);
  const refs = target ? await listRefs(git, `${REMOTES}origin/${target}`, HEADS + target) : [];
  const remote = refs.find(({ name }) => name === `${REMOTES}origin/${target}`)?.id;
  const local = refs.find(({ name }) => name === HEADS + target)?.id;
  if (!target || !remote) return namedBase(git, repository, 'HEAD');

  const baseRef = `origin/${target}`;
  if (local && local !== remote) {
    if (request.preferLocal && (await isAncestor(git, remote, local)))
      return { baseRef: target, baseCommit: local, target };
    const { ahead } = await (await context.openReader(repository.commonDir)).aheadBehind(local, remote);
    const lacking = `Local ${target} has ${count(ahead, 'commit')} that ${baseRef} lacks`;
    if (ahead > 0) context.notify('warning', `${lacking}; --base-ref ${target} would start from there.`);
  }
  return { baseRef, baseCommit: remote, target };
}

async function namedBase(git: Git, repository: Repository, baseRef: string): Promise<Base> {
  const ref = /^[^-]/.test(baseRef) && !baseRef.includes('\0') ? await qualify(git, baseRef) : undefined;
  const baseCommit = ref && (await resolveCommit(git, ref));
  if (ref && baseCommit) return { baseRef, baseCommit, target: targetOf(ref, repository) };
  if (baseRef === 'HEAD') {
    throw new CoppiceError(
      'no-commits',
      `${repository.root} has no commits yet.`,
      'Make a first commit to branch from.',
    );
  }
  const message = `The base "${baseRef}" is not a branch, tag or commit in ${repository.root}.`;
  throw new CoppiceError('bad-ref', message, '"coppice branches" lists the branches.');
}

/** A branch wins over a tag of the same name, so that every name that `branches` lists works. */
async function qualify(git: Git, revision: string): Promise<string> {
  const candidates = revision === 'HEAD' ? [] : [HEADS + revision, REMOTES + revision];
  const refs = candidates.length > 0 ? await listRefs(git, ...candidates) : [];
  const branch = refs.find(({ name }) => candidates.includes(name));
  return branch?.pointsTo ?? branch?.name ?? (await fullRefName(git, revision)) ?? revision;
}

function targetOf(ref: string, { config }: Repository): string | undefined {
  // Such as "refs/heads/main~2", which is a commit and not a branch.
  if (/[~^:]|@\{/.test(ref)) return undefined;
  if (ref.startsWith(HEADS)) return ref.slice(HEADS.length);
  if (!ref.startsWith(REMOTES)) return undefined;
  const name = ref.slice(REMOTES.length);
  const remotes = config.entries.flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const remote = remotes.find((candidate) => name.startsWith(`${candidate}/`));
  return name.slice(remote ? remote.length + 1 : name.indexOf('/') + 1);
}
