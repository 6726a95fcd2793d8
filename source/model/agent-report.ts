import type { SessionState } from './session.ts';

// What the holder of a live agent's terminal knows, and is told. It outlives every other process of ours.

/** The first rule that matches gives the state. `where` is the title, or so many of the last lines that are not blank. */
export type ScreenRule = {
  /** `failed` is tried only on an idle screen, and says how a turn ended. Its first group is the reason. */
  state: 'waiting' | 'running' | 'idle' | 'failed';
  pattern: string;
  where?: 'title' | number;
};

/** A `submit` is a person's Enter, which waits for a checkpoint. With `isPrompt`, text may be added to their line. */
export type AgentEvent = { number: number; at: number; runId?: string } & (
  | { kind: 'submit'; isPrompt: boolean }
  /** `prompt` is one that Coppice sent. `submitted` says that a `submit` led to it, and what was typed if that is known. */
  | { kind: 'begin'; prompt?: string; submitted?: { line?: string } }
  | { kind: 'end'; state: SessionState; reason?: string; screen?: string }
  | { kind: 'tell'; event: 'waiting' | 'finished' | 'failed'; text?: string }
);

export type AgentReport = {
  launch: string;
  /** Grows with every change. */
  number: number;
  state: SessionState;
  reason?: string;
  /** The turn that is under way. */
  runId?: string;
  turns: number;
  /** The `number` at which it last had news for a person who has not looked since. */
  unseenAt?: number;
  isWatched: boolean;
  hasEnded: boolean;
  /** The latest, oldest first. */
  events: AgentEvent[];
};

export type TrackerSpec = {
  launch: string;
  agentId: string;
  reportFile: string;
  rules: readonly ScreenRule[];
  /** The first turn. Its prompt is given here only if it is to be typed. */
  first?: { runId: string; prompt?: string };
  /** Starts Coppice for this session, as the agent's caller would. */
  coppice: { words: readonly string[]; key: string; env: Record<string, string | undefined> };
  toolSocket?: string;
  /** It works in a worktree. */
  hasCheckpoints?: boolean;
};

/**
 * `reserve` begins a turn if the agent can take a prompt now. `type` follows, once the turn has its checkpoint.
 * `append` adds to the line that a person has just submitted.
 */
export type TrackerRequest = { type: 'reserve' | 'type' | 'append'; runId: string; prompt: string };

export const isBusy = (state: SessionState) => state === 'running' || state === 'waiting';
