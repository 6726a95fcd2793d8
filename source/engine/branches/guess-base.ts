import { splitRemoteBranch } from '../../git/counterpart.ts';
import { resolveCommit } from '../../git/refs.ts';
import type { Repository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import type { Context } from '../core/context.ts';
import type { Base } from './base.ts';
import { listBranches } from './list.ts';

/**
 * Git does not record where a branch began, so the default branch is taken for its target.
 * `known` are names for the real one, if there is one, best first.
 */
export async function guessBase(
  context: Context,
  repository: Repository,
  { head, branch, known = [] }: { head: string; branch: string | undefined; known?: readonly string[] },
): Promise<Base & Pick<Entry, 'targetGuessed'>> {
  const { defaultBranch, headBranch, branches } = await listBranches(context, repository.root);
  const [base] = [...known, defaultBranch ?? headBranch].flatMap((wanted) =>
    branches.filter(({ name }) => name === wanted && name !== branch),
  );
  const tip = base && (await resolveCommit(context.git.at(repository.commonDir), base.name));
  const baseCommit = tip && (await (await context.openReader(repository.commonDir)).mergeBase(head, tip));
  if (!base || !baseCommit) return { baseRef: 'HEAD', baseCommit: head };
  return {
    baseRef: base.name,
    baseCommit,
    target: base.kind === 'local' ? base.name : splitRemoteBranch(repository.config, base.name).branch,
    targetGuessed: !known.includes(base.name) || undefined,
    targetCommit: base.kind === 'local' ? tip : null,
  };
}
