import type { Entry } from '../../../model/entry.ts';
import { inBubblewrap } from '../../../system/bubblewrap.ts';
import type { Command } from '../../../system/process.ts';
import type { Context } from '../../core/context.ts';
import type { Agent } from '../agent.ts';
import type { Tools } from '../drivers/driver.ts';
import { withStandIn } from './git.ts';
import { mountsFor } from './mounts.ts';
import { expectSandbox, sandboxFailure } from './settings.ts';

/** `isLive` if the agent stays in a terminal after `work` has started it. */
type Guest = { agent: Agent; entry: Entry | undefined; tools: Tools | undefined; isLive?: boolean };

/** Runs `work`, which must start the agent through `confine`, and then takes in what the agent did with git. */
export async function withSandbox<Result>(
  context: Context,
  { agent, entry, tools, isLive }: Guest,
  work: (confine: (command: Command) => Command) => Promise<Result>,
): Promise<Result> {
  if (!entry) throw sandboxFailure(agent, 'its session has no worktree');
  expectSandbox(context, agent);
  await context.registry.update((change) => change.patch('worktrees', entry.id, { confined: true }));
  // The caller goes on using this copy of the record.
  entry.confined = true;
  return withStandIn(context, { entry, isLive }, async (standIn) => {
    const mounts = await mountsFor(context, { agent, entry, tools, standIn });
    return work((command) =>
      inBubblewrap(
        { ...command, env: { ...command.env, TMPDIR: '/tmp' } },
        { mounts, network: agent.sandbox?.network === true, ownsTerminal: isLive },
      ),
    );
  });
}
