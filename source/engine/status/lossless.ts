import { operationUnderWay } from '../../git/admin-folder.ts';
import { HEADS } from '../../git/refs.ts';
import { changedPaths } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import { count, someOf } from '../../model/text.ts';
import { fromRaw, type RawPath } from '../../system/raw-path.ts';
import { divergenceOf, readTips } from '../branches/divergence.ts';
import { readChanges } from '../checkout/changes.ts';
import { hiddenChanges } from '../checkout/hidden-changes.ts';
import { findNestedWork } from '../checkout/nested.ts';
import { submodulesWithWork } from '../checkout/submodules.ts';
import { faultOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { changedProvisioned } from '../setup/provision.ts';

/** All that exists only in this worktree, a phrase each. It is lossless when there is nothing. */
export async function whatIsAtStake(context: Context, entry: Entry): Promise<string[]> {
  const fault = faultOf(entry);
  if (fault) return [`an unknown state (${fault.message})`];
  try {
    return await findStakes(context, entry);
  } catch (error) {
    context.signal?.throwIfAborted();
    return [`an unknown state (${messageOf(error)})`];
  }
}

async function findStakes(context: Context, entry: Entry): Promise<string[]> {
  const status = await readChanges(context, entry);
  const visible = changedPaths(status);
  const [hidden, unpushed, submodules, nested] = await Promise.all([
    hiddenChanges(context, entry, new Set(visible)),
    countUnpushed(context, entry, status.head),
    submodulesWithWork(context, entry),
    findNestedWork(context, entry),
  ]);
  const operation = operationUnderWay(entry.adminDir);
  const naming = (paths: RawPath[], noun: string, rest = '') =>
    paths.length > 0 ? [`${count(paths.length, noun)}${rest} (${someOf(paths.map(fromRaw), 3)})`] : [];
  return [
    ...naming(visible, 'uncommitted file'),
    ...naming(hidden, 'change', ' that git is hiding'),
    ...naming(changedProvisioned(context.layout, entry), 'changed provisioned file'),
    ...(operation ? [`a ${operation} under way`] : []),
    ...(unpushed > 0 ? [`${count(unpushed, 'commit')} neither pushed nor merged`] : []),
    ...naming(submodules, 'submodule', ' with unpushed work'),
    ...naming(nested.repositories, 'nested clone', ' that may have unpushed commits'),
    ...naming(nested.worktrees, 'nested worktree'),
  ];
}

/** The agent may have left its own branch for another. */
async function countUnpushed(context: Context, entry: Entry, head: string | undefined): Promise<number> {
  const tips = await readTips(context, entry.commonDir);
  const commits = new Set([head, tips.get(HEADS + entry.branch)].filter((commit) => commit !== undefined));
  const divergences = await Promise.all(
    [...commits].map((commit) => divergenceOf(context, entry, commit, tips)),
  );
  return Math.max(0, ...divergences.map(({ unpushed }) => unpushed));
}
