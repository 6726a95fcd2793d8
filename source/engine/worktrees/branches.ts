import { currentBranch, HEADS, REMOTES } from '../../git/refs.ts';
import { findRepository } from '../../git/repository.ts';
import type { BranchList } from '../../model/history.ts';
import type { Context } from '../context.ts';

/** Reads existing refs and never fetches. Every name works as a base. */
export async function listBranches(context: Context, folder: string): Promise<BranchList> {
  const { commonDir, gitDir } = await findRepository(context.git, folder);
  const reader = await context.openReader(commonDir);
  const refs = await reader.branches();
  const headBranch = await (gitDir === commonDir
    ? reader.headBranch()
    : currentBranch(context.git.at(gitDir)));
  const under = (prefix: string) =>
    refs
      .filter(({ name, pointsTo }) => name.startsWith(prefix) && !pointsTo)
      .map(({ name }) => name.slice(prefix.length));
  const local = new Set(under(HEADS));
  const localName = (remote: string) => remote.slice(remote.indexOf('/') + 1);
  const remote = under(REMOTES);

  const originHead = refs
    .find(({ name }) => name === `${REMOTES}origin/HEAD`)
    ?.pointsTo?.slice(REMOTES.length);
  const remoteDefault = originHead ?? ['origin/main', 'origin/master'].find((name) => remote.includes(name));
  const defaultBranch =
    remoteDefault && local.has(localName(remoteDefault)) ? localName(remoteDefault) : remoteDefault;
  const rank = (name: string) => (name === defaultBranch ? 0 : name === headBranch ? 1 : 2);
  const branches: BranchList['branches'] = [
    ...[...local].map((name) => ({ name, kind: 'local' as const })),
    ...remote
      .filter((name) => !local.has(localName(name)))
      .map((name) => ({ name, kind: 'remote' as const })),
  ];
  return {
    branches: branches.sort((a, b) => rank(a.name) - rank(b.name)),
    defaultBranch,
    headBranch: headBranch && local.has(headBranch) ? headBranch : undefined,
  };
}
