import fs from 'node:fs';
import { bestBackend } from '../../git/reader.ts';
import { describeError, hasCode } from '../../model/errors.ts';
import type { Finding, HealthReport } from '../../model/health.ts';
import { loadConfig } from '../../store/config.ts';
import { endOrphans } from '../../store/processes.ts';
import { sizeOnDisk } from '../../system/trees.ts';
import type { Context } from '../core/context.ts';
import { recoverInterrupted } from '../core/operation.ts';
import { listSpares } from '../spares/warm.ts';
import {
  checkAgents,
  checkJournal,
  checkRescued,
  checkTrash,
  checkUnknownFolders,
  refreshCopies,
} from './checks.ts';
import { checkMovedRepositories, checkMovedState } from './moved.ts';
import type { Problem } from './problem.ts';
import { checkRegistry } from './rebuild.ts';
import { checkWorktrees } from './worktrees.ts';

/** Reports the installation, and any disagreement between registry, disk and git. `folder` may be in what has moved. */
export async function doctor(
  context: Context,
  { fix, folder }: { fix: boolean; folder?: string },
): Promise<HealthReport> {
  const { layout } = context;
  const findings: Finding[] = [];
  const attend = async (problems: Problem[]) => {
    for (const { mend, ...problem } of problems) {
      const outcome =
        fix && mend ? await mend().then((done) => ({ fixed: true, remedy: done }), failedFix) : undefined;
      findings.push({ ...problem, fixed: false, ...outcome });
    }
  };
  const report = (subject: string) => (error: unknown) => {
    const { message, hint = 'Correct it.' } = describeError(error);
    findings.push({ subject, problem: message, remedy: hint, fixed: false });
    return undefined;
  };

  const git = await context.git.version().catch(report('git'));
  await loadConfig(layout.config).catch(report('config.toml'));
  await attend(checkAgents(context));
  await attend(checkRegistry(context));
  if (git && checkRegistry(context).length === 0) {
    await endOrphans(context);
    const displaced = await checkMovedRepositories(context, folder);
    await attend(displaced.map(({ entries, ...problem }) => problem));
    await attend(checkMovedState(context));
    await recoverInterrupted(context);
    await attend(checkJournal(context));
    const reported = displaced.flatMap(({ entries }) => entries);
    await attend(await checkWorktrees(context, folder, reported));
    await attend(await checkUnknownFolders(context));
    await attend(checkRescued(context));
    await attend(checkTrash(context));
    if (fix) await refreshCopies(context);
  }
  const { bavail, bsize } = fs.statfsSync(layout.root);
  return {
    ok: findings.every(({ fixed }) => fixed),
    node: process.versions.node,
    git,
    backend: await bestBackend(),
    stateDir: layout.root,
    disk: {
      worktreesBytes: await sizeOnDisk(layout.worktrees()),
      snapshotsBytes: await sizeOnDisk(layout.snapshots()),
      sparesBytes: await sizeOnDisk(layout.spares()),
      freeBytes: bavail * bsize,
    },
    spares: listSpares(layout),
    findings,
  };
}

function failedFix(error: unknown): Partial<Finding> {
  if (hasCode(error, 'newer-format')) throw error;
  const { message, hint = '' } = describeError(error);
  return { remedy: `It could not be fixed: ${message} ${hint}`.trim() };
}
