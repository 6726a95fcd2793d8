import { findRepository } from '../../git/repository.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Context } from '../core/context.ts';
import { chooseFolder } from '../sessions/create.ts';
import { expectTrustToCreate } from '../setup/gate.ts';

/** Cards start in the background, so a person who is here now is asked about their repositories' scripts first. */
export async function expectTrustToDispatch(context: Context): Promise<void> {
  if (!context.trustPrompt) return;
  const cards = context.registry
    .read()
    .cards.filter(({ status, restricted }) => status === 'ready' && !restricted);
  for (const { agentId, workspace } of cards) {
    const find = async () => {
      const cwd = workspace?.sourcePath ?? workspace?.path;
      return findRepository(context.git, chooseFolder(loadAgent(context, { id: agentId }), { cwd }));
    };
    // Whatever else is wrong with a card blocks that card alone, when it starts.
    const repository = await find().catch(() => undefined);
    if (repository) await expectTrustToCreate(context, repository);
  }
}
