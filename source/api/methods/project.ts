import * as z from 'zod/mini';
import { readPlan } from '../../engine/setup/dependencies/plan.ts';
import { initProject, takeInitOffer } from '../../engine/setup/project/init.ts';
import { refillInBackground } from '../../engine/spares/refill.ts';
import { resolveCommit } from '../../git/refs.ts';
import { findRepository } from '../../git/repository.ts';
import { PROJECT_FILE } from '../../store/project-file.ts';
import { isWithin, realPath } from '../../system/files.ts';
import { absolutePath, flag, method } from '../method.ts';

const names = z.array(z.string());

export const projectMethods = {
  'project.init': method({
    scope: 'operator.admin',
    input: z.strictObject({ repoRoot: absolutePath, dryRun: flag }),
    output: z.object({
      repoRoot: z.string(),
      written: names,
      kept: names,
      found: names,
      contents: z.record(z.string(), z.string()),
    }),
    async handler(context, { repoRoot, dryRun = false }) {
      const repository = await findRepository(context.git, repoRoot);
      const result = await initProject(context, repository, dryRun);
      if (dryRun || !result.written.includes(PROJECT_FILE)) return result;
      const commit = await resolveCommit(context.git.at(repository.gitDir), 'HEAD');
      const listsFolders = (await readPlan(repository.sourceRoot)) !== undefined;
      if (commit) refillInBackground(context, repository, { commit, listsFolders });
      return result;
    },
  }),
  'project.source': method({
    scope: 'operator.admin',
    input: z.strictObject({ folder: absolutePath }),
    output: z.object({ path: z.string() }),
    async handler({ registry, git }, { folder }) {
      // The records know a worktree that has just been removed under the shell.
      const entry = registry.read().worktrees.findLast(({ path }) => isWithin(path, realPath(folder)));
      return { path: (entry ?? (await findRepository(git, folder))).sourceRoot };
    },
  }),
  'project.takeOffer': method({
    scope: 'operator.admin',
    input: z.strictObject({ repoRoot: absolutePath }),
    output: z.object({ offer: z.boolean() }),
    async handler(context, { repoRoot }) {
      const repository = await findRepository(context.git, repoRoot).catch(() => undefined);
      return { offer: repository !== undefined && (await takeInitOffer(context, repository)) };
    },
  }),
};
