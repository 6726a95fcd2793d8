import { resolve } from 'node:path';
import { CoppiceError } from '../../model/errors.ts';
import { bubblewrapObstacle } from '../../system/bubblewrap.ts';
import { exists, isWithin, realPath } from '../../system/files.ts';
import type { Context } from '../context.ts';
import type { Agent } from './agent.ts';

/** Fails if the agent asks for a sandbox that cannot start. */
export function expectSandbox({ host, layout }: Context, agent: Agent): void {
  const { sandbox } = agent;
  if (!sandbox) return;
  if (!agent.useWorktree) throw sandboxFailure(agent, 'it needs a worktree, and would run without one');
  for (const path of sandbox.writable) {
    if (!exists(realPath(path))) throw sandboxFailure(agent, `${path}, in sandbox_writable, does not exist`);
    if (isWithin(layout.root, realPath(path)))
      throw sandboxFailure(agent, `${path}, in sandbox_writable, is in the state folder`);
    // The agent could have put that link there in an earlier turn.
    const leadsOutOf = (outer: string) =>
      isWithin(resolve(outer), resolve(path)) && !isWithin(realPath(outer), realPath(path));
    if (sandbox.writable.some(leadsOutOf))
      throw sandboxFailure(agent, `${path}, in sandbox_writable, is a link out of another writable path`);
  }
  const obstacle = bubblewrapObstacle(host.env, sandbox.network);
  if (obstacle) throw sandboxFailure(agent, obstacle);
}

export function sandboxFailure({ id }: Agent, cause: string): CoppiceError {
  return new CoppiceError(
    'agent-unusable',
    `The sandbox of the agent "${id}" cannot start: ${cause}.`,
    'An agent with sandbox = "bubblewrap" never runs without it.',
  );
}
