import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { readConfig } from '../../git/config.ts';
import { inParallelIfSafe } from '../../git/conversion.ts';
import { findObjects } from '../../git/objects.ts';
import { checkOutHead, registerWorktree } from '../../git/worktrees.ts';
import type { Entry } from '../../model/entry.ts';
import { hasCode, messageOf } from '../../model/errors.ts';
import { exists, makePrivateFolder } from '../../system/files.ts';
import { type Context, uninterruptible } from '../context.ts';
import { withRepository } from '../exclusive.ts';
import { withPlaces } from '../recovery.ts';
import { stage } from '../stage.ts';
import { gitIn, gitOf } from '../worktrees/checkout.ts';
import { includedFiles } from '../worktrees/include.ts';
import { provision, provisionedPaths } from '../worktrees/provision.ts';
import { reserve } from '../worktrees/reserve.ts';
import { findScript, runInWorktree, runScript, runScriptOrWarn, type Script } from '../worktrees/scripts.ts';
import { dropScratchCheckout } from './check-recovery.ts';

/** Runs the check script, if there is one, on a scratch checkout of `commit`. Returns why it failed. */
export async function checkMergedResult(
  context: Context,
  entry: Entry,
  commit: string,
): Promise<string | undefined> {
  const script =
    findScript(context, entry.sourceRoot, 'check') ?? (await checkWithoutSource(context, entry, commit));
  if (!script) return undefined;
  const check = async () => {
    if (script.obstacle) return `The check cannot run: ${script.obstacle}. --no-check merges without it.`;
    try {
      await inScratchCheckout(context, entry, commit, (scratch) =>
        runInWorktree(context, scratch, script.path),
      );
      return undefined;
    } catch (error) {
      if (hasCode(error, 'script-failed')) return messageOf(error);
      throw error;
    }
  };
  return stage(context, 'check', entry, check, (failure) => ({ ok: failure === undefined, detail: failure }));
}

/** With a bare repository there may be no source checkout, but a committed check must not be skipped in silence. */
async function checkWithoutSource(
  context: Context,
  entry: Entry,
  commit: string,
): Promise<Script | undefined> {
  if (entry.sourceRoot !== entry.commonDir && exists(entry.sourceRoot)) return undefined;
  const path = '.openclaw/worktree-check.sh';
  const [committed] = await findObjects(gitOf(context, entry), [`${commit}:${path}`]);
  return committed && { path, obstacle: `there is no source checkout to run ${path} from` };
}

function inScratchCheckout(
  context: Context,
  entry: Entry,
  commit: string,
  work: (scratch: Entry) => Promise<void>,
) {
  const id = randomUUID();
  const path = context.layout.scratch(`${process.pid}-${id}/check-${entry.name}`);
  return withPlaces(context, [path], async () => {
    const planned = { ...entry, id, path, name: `check-${entry.name}`, branch: 'HEAD', port: 0 };
    const reserved = (await reserve(context, { operation: 'check', entry: planned, places: [path] })).entry;
    try {
      context.notify('progress', 'Checking out the merged result');
      makePrivateFolder(dirname(path));
      const adminDir = await withRepository(context, entry.commonDir, () =>
        registerWorktree(gitOf(context, entry), path, { commit }),
      );
      const scratch = { ...reserved, adminDir };
      const git = gitIn(context, scratch).withConfig({ 'core.sparseCheckout': 'false' });
      await checkOutHead(inParallelIfSafe(git, await readConfig(git)), context.signal);
      const files = [
        ...(await includedFiles(context, entry.sourceRoot)),
        ...provisionedPaths(context.layout, entry),
      ];
      await provision(context, scratch, files);
      await runScript(context, 'setup', scratch);
      await work(scratch).finally(() => runScriptOrWarn(uninterruptible(context), 'teardown', scratch));
    } finally {
      await dropScratchCheckout(context, reserved);
    }
  });
}
