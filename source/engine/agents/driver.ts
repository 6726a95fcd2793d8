import type { PermissionRequest, TranscriptItem } from '../../model/session.ts';
import type { Ending, Supervised } from '../../system/supervise.ts';
import type { Agent } from './agent.ts';

/** Our MCP server, as an agent must start it. `configFile` says the same in the `mcpServers` format. */
export type Tools = {
  name: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  configFile: string;
};

/** One attempt at one prompt, as a driver sees it. */
export type Turn = {
  agent: Agent;
  prompt: string;
  cwd: string;
  /** Aborted when a person stops the turn. */
  signal: AbortSignal;
  /** The agent's own id for the conversation so far. */
  conversation: string | undefined;
  tools: Tools | undefined;
  /** Starts the agent's command with these further arguments, in its folder, sandbox and time limit. */
  start(args: readonly string[], options?: { stopItself?: boolean }): Supervised;
  say(role: TranscriptItem['role'], text: string): void;
  rememberConversation(id: string): void;
  /** Resolves to the chosen option's id, or to nothing when there is nobody to ask. */
  ask(request: Omit<PermissionRequest, 'id'>): Promise<string | undefined>;
};

/** How the process ended, or why the agent's own protocol says that the turn failed. */
export type Outcome = Ending | { kind: 'failed'; reason: string };

/** Speaks one agent's protocol. */
export type Driver = (turn: Turn) => Promise<Outcome>;

export async function driverFor({ protocol }: Agent): Promise<Driver> {
  switch (protocol) {
    case 'claude':
      return (await import('./claude.ts')).driveClaude;
    case 'codex':
      return (await import('./codex.ts')).driveCodex;
    case 'acp':
      return (await import('./acp.ts')).driveAcp;
    case 'exec':
      return (await import('./exec.ts')).driveExec;
  }
}
