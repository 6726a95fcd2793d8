import { mainRemote, pullRefOf, pullRefsFor, remotesOf } from '../../git/counterpart.ts';
import { askRemote, fetchRefs } from '../../git/network.ts';
import { branchTip } from '../../git/refs.ts';
import type { Repository } from '../../git/repository.ts';
import { CoppiceError } from '../../model/errors.ts';
import { overNetwork } from '../branches/network.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { type FoundBranch, findBranch, lookOn, tellIfBehind } from './find-branch.ts';

/** All but the number is what a forge has said of it. With no such word, it counts as a stranger's. */
export type PullRequestToOpen = {
  number: number;
  /** The remote of the repository that it was made to. */
  remote?: string;
  /** Its branch is in that same repository. */
  isOwn?: boolean;
  headBranch?: string;
  baseBranch?: string;
};

/** The repository's own pull request is its branch. Any other gets the branch `pr/NUMBER`. */
export async function findPullRequest(
  context: Context,
  repository: Repository,
  wanted: PullRequestToOpen,
): Promise<FoundBranch> {
  const { number, isOwn, headBranch } = wanted;
  if (isOwn && headBranch && wanted.remote) {
    const { sighting } = await lookOn(context, repository, { remote: wanted.remote, branch: headBranch });
    const found = sighting && (await findBranch(context, repository, `${wanted.remote}/${headBranch}`)).found;
    if (found) return { ...found, facts: { ...found.facts, pullRequestNumber: number } };
  }
  const { remote, ref, commit } = await fetchHead(context, repository, wanted);
  const branch = `pr/${number}`;
  const facts = { pullRequestNumber: number, untrusted: !isOwn || undefined };
  const local = await branchTip(gitOf(context, repository), branch);
  if (!local) return { branch, commit, upstream: { remote, ref }, facts };
  if (local !== commit && pullRefOf(repository.config, branch) !== ref) {
    const message = `The branch "${branch}" exists, and is not that pull request.`;
    throw new CoppiceError('taken', message, `Rename it, as with: git branch -m ${branch} NEW`);
  }
  await tellIfBehind(context, repository, local, { remote, branch: ref, commit });
  return { branch, commit: local, facts: { ...facts, foreignBranch: true } };
}

async function fetchHead(context: Context, { config, sourceRoot }: Repository, wanted: PullRequestToOpen) {
  const git = context.git.in(sourceRoot);
  // In a clone of a fork, pull requests are made to the remote that is by custom called upstream.
  const likely = [
    ...remotesOf(config).filter((name) => name === 'upstream'),
    mainRemote(config) ?? [],
  ].flat();
  const remotes = wanted.remote ? [wanted.remote] : [...new Set(likely)];
  for (const remote of remotes) {
    const [head] = await overNetwork(context, remote, 'question', (signal) =>
      askRemote(git, remote, pullRefsFor(wanted.number), signal),
    );
    if (!head) continue;
    const [ref, commit] = head;
    context.notify('progress', `Fetching ${ref} from ${remote}`);
    await overNetwork(context, remote, 'transfer', (signal) => fetchRefs(git, remote, [ref], signal));
    return { remote, ref, commit };
  }
  throw remotes.length > 0
    ? new CoppiceError(
        'not-found',
        `${remotes.join(' or ')} has no pull request ${wanted.number}.`,
        'Check the number.',
      )
    : new CoppiceError(
        'not-found',
        'There is no remote to fetch a pull request from.',
        'Add one with "git remote add origin URL".',
      );
}
