import { remoteCounterpart, splitRemoteBranch } from '../../git/counterpart.ts';
import { currentBranch, HEADS, REMOTES } from '../../git/refs.ts';
import { defaultRemote } from '../../git/remote.ts';
import { findRepository } from '../../git/repository.ts';
import type { BranchList } from '../../model/history.ts';
import type { Context } from '../core/context.ts';

/** Reads existing refs and never fetches. Every name works as a base. */
export async function listBranches(context: Context, folder: string): Promise<BranchList> {
  const { commonDir, gitDir, config } = await findRepository(context.git, folder);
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
  const localName = (name: string) => splitRemoteBranch(config, name).branch;
  const remote = under(REMOTES);

  const { name: home, known } = defaultRemote(config, refs) ?? { name: 'origin', known: undefined };
  const remoteDefault = (known ? [known] : ['main', 'master'])
    .map((branch) => `${home}/${branch}`)
    .find((name) => remote.includes(name));
  const defaultBranch =
    remoteDefault && local.has(localName(remoteDefault)) ? localName(remoteDefault) : remoteDefault;
  // A local branch stands for its counterpart on origin. Any other remote's is a branch in its own right.
  const isListedAsLocal = (name: string) =>
    name === `origin/${localName(name)}` &&
    local.has(localName(name)) &&
    remoteCounterpart(config, localName(name)) === REMOTES + name;
  const rank = (name: string) => (name === defaultBranch ? 0 : name === headBranch ? 1 : 2);
  const branches: BranchList['branches'] = [
    ...[...local].map((name) => ({ name, kind: 'local' as const })),
    ...remote
      .filter((name) => !local.has(name) && !isListedAsLocal(name))
      .map((name) => ({ name, kind: 'remote' as const })),
  ];
  return {
    branches: branches.sort((a, b) => rank(a.name) - rank(b.name)),
    defaultBranch,
    headBranch: headBranch && local.has(headBranch) ? headBranch : undefined,
  };
}
