import * as z from 'zod/mini';
import { answerTrust, questionFor } from '../../engine/setup/trust.ts';
import { findRepository } from '../../git/repository.ts';
import { runnable, trustQuestion } from '../../model/trust.ts';
import { loadProjectFile } from '../../store/project-file.ts';
import { absolutePath, flag, method } from '../method.ts';

export const scriptMethods = {
  'scripts.list': method({
    scope: 'operator.admin',
    input: z.strictObject({ repoRoot: absolutePath }),
    output: trustQuestion,
    async handler(context, { repoRoot }) {
      const { sourceRoot } = await findRepository(context.git, repoRoot);
      // Its commands would otherwise be left out in silence.
      await loadProjectFile(sourceRoot);
      return questionFor(context, sourceRoot);
    },
  }),
  'scripts.trust': method({
    scope: 'operator.admin',
    input: z.strictObject({
      repoRoot: absolutePath,
      items: z.array(z.pick(runnable, { name: true, digest: true })),
      decline: flag,
    }),
    output: z.object({ repoRoot: z.string(), trusted: z.array(z.string()) }),
    async handler(context, { repoRoot, items, decline }) {
      await answerTrust(context, repoRoot, items, !decline);
      return { repoRoot, trusted: decline ? [] : items.map(({ name }) => name) };
    },
  }),
};
