import { findObjects } from '../../git/objects.ts';
import type { Entry } from '../../model/entry.ts';
import { hasCode, messageOf } from '../../model/errors.ts';
import { exists } from '../../system/files.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { stage } from '../core/stage.ts';
import { findScript, runInWorktree, type Script } from '../setup/scripts.ts';
import { inScratchCheckout } from './scratch-checkout.ts';

/** Runs the check script, if there is one, on a scratch checkout of `commit`. Returns why it failed. */
export async function checkMergedResult(
  context: Context,
  entry: Entry,
  commit: string,
): Promise<string | undefined> {
  const script = findScript(context, entry, 'check') ?? (await checkWithoutSource(context, entry, commit));
  if (!script) return undefined;
  const check = async () => {
    if (script.obstacle) return `The check cannot run: ${script.obstacle}. --no-check merges without it.`;
    try {
      await inScratchCheckout(context, entry, { commit, ready: true }, (scratch) =>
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
