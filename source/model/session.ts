import * as z from 'zod/mini';
import { worktreeRecord } from './worktree.ts';

const runExit = z.enum(['success', 'retry', 'keep-alive', 'error']);
export type RunExit = z.infer<typeof runExit>;

/** What an agent may do without asking: nothing that changes anything, edits in its worktree, or everything. */
export const permissionLevel = z.enum(['ask', 'edits', 'all']);
export type PermissionLevel = z.infer<typeof permissionLevel>;

/** As the agent reported it. A price is never estimated. */
export const usage = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.optional(z.number()),
});
export type Usage = z.infer<typeof usage>;

export function addUsage(total: Usage | undefined, more: Usage | undefined): Usage | undefined {
  if (!total || !more) return total ?? more;
  const isPriced = (total.costUsd ?? more.costUsd) !== undefined;
  return {
    inputTokens: total.inputTokens + more.inputTokens,
    outputTokens: total.outputTokens + more.outputTokens,
    ...(isPriced && { costUsd: (total.costUsd ?? 0) + (more.costUsd ?? 0) }),
  };
}

/**
 * When a turn's permission requests wait for an answer, and are not refused: `always`; while its `caller` is
 * connected or a UI is open; only while a `ui` is open; or `never`.
 */
export const asking = z.enum(['always', 'caller', 'ui', 'never']);
export type Asking = z.infer<typeof asking>;

/** The requests that were refused because there was nobody to ask. */
export const denied = z.optional(z.array(z.object({ title: z.string() })));

export const runResult = z.object({
  exit: runExit,
  outcome: z.enum(['merged', 'cleaned', 'kept', 'conflicts', 'check-failed']),
  attempts: z.number(),
  worktree: z.optional(worktreeRecord),
  sessionKey: z.string(),
  /** Why it ended so, for a person. */
  reason: z.optional(z.string()),
  conflicts: z.optional(z.array(z.string())),
  into: z.optional(z.string()),
  /** The work was to be merged or committed, and that was refused. */
  refused: z.optional(z.boolean()),
  denied,
  usage: z.optional(usage),
});
export type RunResult = z.infer<typeof runResult>;

const permissionRequest = z.object({
  id: z.string(),
  title: z.string(),
  options: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      kind: z.enum(['allow_once', 'allow_always', 'reject_once', 'reject_always']),
    }),
  ),
});
export type PermissionRequest = z.infer<typeof permissionRequest>;

const sessionState = z.enum(['idle', 'running', 'waiting', 'failed', 'stopped', 'interrupted']);
export type SessionState = z.infer<typeof sessionState>;

/** Whether the agent runs for one turn at a time, or lives in a terminal of its own. */
export const sessionMode = z.enum(['headless', 'terminal']);

export const sessionRow = z.object({
  key: z.string(),
  sessionId: z.string(),
  agentId: z.string(),
  label: z.optional(z.string()),
  mode: sessionMode,
  /** Its agent's terminal is alive. */
  isOpen: z.optional(z.boolean()),
  /** `waiting` is running, with a permission request open, or a dialog in its terminal. */
  state: sessionState,
  /** How the last turn ended, when it did not simply succeed. */
  reason: z.optional(z.string()),
  /** A turn has ended since anyone last looked. */
  unseen: z.boolean(),
  permission: z.optional(permissionRequest),
  permissions: z.optional(permissionLevel),
  /** The turn that is running. */
  runId: z.optional(z.string()),
  /** How many turns have begun. */
  turns: z.optional(z.number()),
  /** Of all its turns. */
  usage: z.optional(usage),
  cardId: z.optional(z.string()),
  worktree: z.optional(
    z.object({ id: z.string(), branch: z.string(), repoRoot: z.string(), path: z.string() }),
  ),
  createdAt: z.number(),
  updatedAt: z.number(),
});
export type SessionRow = z.infer<typeof sessionRow>;

/** A session as the registry stores it. */
export type Session = {
  /** The session's key. */
  id: string;
  sessionId: string;
  agentId: string;
  label?: string;
  /** Runs in place of the agent's own command; `agentId` may then be a mere label. */
  command?: string[];
  /** The source folder that the session is about. */
  workspace: string;
  /** Enough to make the checkout again after its snapshot has expired. */
  worktree?: {
    id: string;
    name: string;
    branch: string;
    repoRoot: string;
    path: string;
    subfolder: string;
    baseRef?: string;
  };
  cardId?: string;
  /** The last turn that was stopped, by which those queued in other processes learn of it. */
  stoppedRunId?: string;
  /** Made by `run`, and forgotten when its snapshot expires. */
  oneOff?: boolean;
  /** The agent's own id for the conversation. */
  conversation?: string;
  /** What the agent last said that the whole conversation had cost. */
  conversationCostUsd?: number;
  /** Chosen for this session, over the agent's own setting. */
  permissions?: PermissionLevel;
  /** The running turn's open requests, oldest first. Any process may write the `answer`, once. */
  requests?: (PermissionRequest & { answer?: string })[];
  /** The agent's last launch, if that was in a terminal. */
  terminal?: TerminalLaunch;
  turns?: number;
  usage?: Usage;
  state: Exclude<SessionState, 'waiting'>;
  runId?: string;
  reason?: string;
  unseen: boolean;
  createdAt: number;
  updatedAt: number;
};

export type TerminalLaunch = {
  id: string;
  /** Of the terminal: the worktree's id, else the session's. */
  owner: string;
  cwd: string;
  toolsFolder?: string;
  openedAt: number;
  closedAt?: number;
  /** Nothing is left to do for it. */
  isOver?: boolean;
  /** How many of its turns the session has counted. */
  turns: number;
  /** A dialog is open. */
  isWaiting?: boolean;
  /** The numbers of the terminal's last reports that are in this record, have been told, and have their checkpoints. */
  noted: number;
  told: number;
  recorded: number;
};

export const isLiveSession = ({ terminal }: Session) =>
  terminal !== undefined && terminal.closedAt === undefined;

/** Agent text comes in pieces that need not end with a line: join neighbours of one role. */
export const transcriptItem = z.object({
  at: z.number(),
  runId: z.string(),
  role: z.enum(['user', 'agent', 'tool', 'system']),
  text: z.string(),
});
export type TranscriptItem = z.infer<typeof transcriptItem>;

export const turnResult = z.object({
  runId: z.string(),
  exit: runExit,
  reason: z.optional(z.string()),
  denied,
  usage: z.optional(usage),
});

export const agentSummary = z.object({
  id: z.string(),
  builtIn: z.boolean(),
  isDefault: z.boolean(),
  workspace: z.optional(z.string()),
  /** Why it cannot run: a missing program or a bad file. */
  problem: z.optional(z.string()),
});
export type AgentSummary = z.infer<typeof agentSummary>;
