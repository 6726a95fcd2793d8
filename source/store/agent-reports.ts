import type { AgentReport } from '../model/agent-report.ts';
import { AGENT_TERMINAL } from '../model/terminal/terminal.ts';
import { isLocked } from '../system/locks.ts';
import type { Layout } from './layout.ts';
import { readIfWhole, terminalFile } from './terminals.ts';

export const agentTerminal = (owner: string) => ({ owner, name: AGENT_TERMINAL });

export const reportFile = (layout: Layout, owner: string) =>
  terminalFile(layout, agentTerminal(owner), 'report');

/** The last word of the holder of an owner's agent, and whether more may come. */
export function readReport(layout: Layout, owner: string): { report?: AgentReport; isOpen: boolean } {
  // The lock comes first: a holder reports its ending before it lets go.
  const isHeld = isLocked(terminalFile(layout, agentTerminal(owner), 'lock'));
  const report = readIfWhole<AgentReport>(reportFile(layout, owner));
  return { report, isOpen: isHeld && !report?.hasEnded };
}
