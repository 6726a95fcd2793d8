import type { PermissionLevel, Usage } from '../../../model/session.ts';
import type { Environment } from '../../../system/process.ts';
import type { Ending, Supervised } from '../../../system/supervise.ts';
import type { Agent } from '../agent.ts';
import type { Conversation } from '../conversation.ts';
import type { Permissions } from '../permissions.ts';
import type { TurnOutput } from '../turn-output.ts';

/** Our MCP server, as an agent must start it. `configFile` says the same in the `mcpServers` format. */
export type Tools = {
  name: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  configFile: string;
};

export const TOOL_NAMES = ['spawn_task', 'dismiss_task'];

/** What a driver adds to the agent's command and environment. */
export type Launch = { args: readonly string[]; env?: Environment };

/** One attempt at one prompt, as a driver sees it. */
export type Turn = {
  agent: Agent;
  cwd: string;
  /** The top of the checkout that it works in, and of the source checkout. */
  root: string;
  sourceRoot: string;
  home: string;
  env: Environment;
  /** Aborted when a person stops the turn. */
  signal: AbortSignal;
  level: PermissionLevel;
  tools: Tools | undefined;
  conversation: Conversation;
  turnOutput: TurnOutput;
  permissions: Permissions;
  /** Starts the agent's command in its folder, sandbox and time limit. */
  start(launch: Launch, options?: { stopItself?: boolean }): Supervised;
  /** Puts a question to the agent's program, with these arguments in place of its own. */
  query(args: readonly string[]): Promise<{ stdout: string; stderr: string }>;
  /** Adds to what this attempt has used. */
  count(tokens: Omit<Usage, 'costUsd'>): void;
};

/** How the process ended, or why the agent's own protocol says that the turn failed. */
export type Outcome = Ending | { kind: 'failed'; reason: string };

/** Speaks one agent's protocol. */
export type Driver = (turn: Turn) => Promise<Outcome>;
