import { resolve } from 'node:path';
import { CoppiceError } from '../../../model/errors.ts';
import { bubblewrapObstacle } from '../../../system/bubblewrap.ts';
import { exists, isWithin, readText, realPath } from '../../../system/files.ts';
import type { Context } from '../../core/context.ts';
import type { Agent } from '../agent.ts';

const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
/** AppArmor lets bubblewrap make its namespaces and then denies it all rights there. Only these words tell. */
const DENIED_INSIDE =
  /setting up [ug]id map: Permission denied|loopback: Failed RTM_NEW\w+: Operation not permitted/;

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
  if (obstacle) throw sandboxFailure(agent, obstacle, appArmorHint(obstacle, readText(APPARMOR_SWITCH)));
}

/** `restriction` is the kernel's setting, where it has one. */
export function appArmorHint(obstacle: string, restriction: string | undefined): string | undefined {
  const isOn = restriction?.trim() === '1';
  if (!DENIED_INSIDE.test(obstacle) && !(isOn && /^bwrap: .*permi/i.test(obstacle))) return undefined;
  const cause = isOn
    ? 'AppArmor keeps'
    : 'The usual cause is AppArmor, which on Ubuntu 24.04 and later keeps';
  return `${cause} bubblewrap from using user namespaces. Give bwrap an AppArmor profile with "userns,", as docs/sandbox.md shows.`;
}

export function sandboxFailure({ id }: Agent, cause: string, remedy?: string): CoppiceError {
  return new CoppiceError(
    'agent-unusable',
    `The sandbox of the agent "${id}" cannot start: ${cause}.`,
    `${remedy ? `${remedy} ` : ''}An agent with sandbox = "bubblewrap" never runs without it.`,
  );
}
