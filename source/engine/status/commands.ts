import type { Entry } from '../../model/entry.ts';
import type { StartedCommand } from '../../model/started-command.ts';
import { AGENT_TERMINAL, describeTerminalEnding, SHELL_TERMINAL } from '../../model/terminal/terminal.ts';
import type { Layout } from '../../store/layout.ts';
import { listTerminals, type Terminal } from '../../store/terminals.ts';
import { listeningPorts } from '../../system/listening-ports.ts';

export const runsCommand = ({ name }: Terminal) => name !== AGENT_TERMINAL && name !== SHELL_TERMINAL;

/** The named commands that are running or have failed, by worktree. The first port is the one to open. */
export async function startedCommands(
  layout: Layout,
  entries: readonly Entry[],
): Promise<Map<string, StartedCommand[]>> {
  const hasFailed = ({ ending }: Terminal) => ending && !ending.wasClosed && ending.code !== 0;
  const terminals = listTerminals(layout).filter((one) => runsCommand(one) && (one.isOpen || hasFailed(one)));
  const holders = terminals.filter(({ isOpen }) => isOpen).map(({ pid }) => pid);
  const listening = holders.length > 0 ? await listeningPorts(holders).catch(() => undefined) : undefined;
  const byWorktree = new Map<string, StartedCommand[]>();
  for (const { owner, name, pid, ending } of terminals) {
    const own = entries.find(({ id, removedAt }) => id === owner && removedAt === undefined)?.port;
    if (own === undefined) continue;
    const ports = (listening?.get(pid) ?? []).toSorted((a, b) => Math.abs(a - own) - Math.abs(b - own));
    const command = ending ? { name, ports: [], failure: describeTerminalEnding(ending) } : { name, ports };
    byWorktree.set(owner, [...(byWorktree.get(owner) ?? []), command]);
  }
  return byWorktree;
}
