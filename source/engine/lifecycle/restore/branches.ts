import type { Git } from '../../../git/git.ts';
import { readReflog } from '../../../git/reflog.ts';
import { branchTip, HEADS } from '../../../git/refs.ts';
import type { Entry } from '../../../model/entry.ts';
import type { Manifest, SavedBranch } from '../../../store/manifest.ts';
import { gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';

const MAX_SEARCHED_BRANCHES = 20;

/** What a restore should say of branches that are not as the record suggests. Asked before it makes any. */
export async function describeBranchChanges(
  context: Context,
  entry: Entry,
  manifest: Manifest,
  names: Record<string, string>,
): Promise<string[]> {
  const git = gitOf(context, entry);
  const { branches, headBranch, head, keepsBranch = manifest.entry.adopted } = manifest;
  const own = manifest.entry.branch;
  const changes: string[] = [];
  for (const saved of branches) {
    const wasLeft = saved.name !== own || keepsBranch;
    if (!wasLeft || (await branchTip(git, saved.name))) continue;
    const heir = await renamedTo(git, entry, saved);
    const fate = heir ? `renamed to ${heir}, which is left as it is` : 'deleted';
    const made = `${names[saved.name] ?? saved.name} was made anew at ${saved.tip.slice(0, 8)}`;
    changes.push(`Since the removal, the branch ${saved.name} has been ${fate}. ${made}.`);
  }
  if (headBranch !== own) {
    const where = headBranch
      ? `on the branch ${names[headBranch] ?? headBranch}`
      : `detached at ${head?.slice(0, 8)}`;
    const gone = branches.some(({ name }) => name === own) ? '' : ` Its own branch ${own} was gone by then.`;
    changes.push(`HEAD is ${where}, as at the removal.${gone}`);
  }
  return changes;
}

/** `git branch -m` notes the old name in the reflog. */
async function renamedTo(git: Git, { commonDir }: Entry, saved: SavedBranch): Promise<string | undefined> {
  const holders = await git.lines(['for-each-ref', '--format=%(refname)', `--contains=${saved.tip}`, HEADS]);
  for (const ref of holders.slice(0, MAX_SEARCHED_BRANCHES)) {
    const reflog = await readReflog(git, commonDir, ref);
    if (reflog.includes(`renamed ${HEADS}${saved.name} to `)) return ref.slice(HEADS.length);
  }
  return undefined;
}
