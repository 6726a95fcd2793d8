import type { Broadcast } from '../model/events.ts';

export const PROTOCOL = 4;

/** What a client may ask for in `caps`. */
export const SUGGESTIONS_CAPABILITY = 'task-suggestions';
export const NOTICES_CAPABILITY = 'call-notices';

/** Our additions to the protocol. They concern the connection, so they are not in the method table. */
export const CANCEL_METHOD = 'calls.cancel';
export const SCOPES_METHOD = 'calls.scopes';
export const INTRODUCE_METHOD = 'calls.introduce';
export const NOTICE_EVENT = 'call.notice';

export const BROADCASTS = Object.keys({
  'worktrees.changed': true,
  'worktrees.lifecycle': true,
  'sessions.changed': true,
  'sessions.attention': true,
  'workboard.changed': true,
  'task.suggestion': true,
  chat: true,
} satisfies Record<Broadcast['event'], true>);

export const CLOSE = { normal: 1000, goingAway: 1001, protocol: 1002, policy: 1008 } as const;

const MIB = 1024 * 1024;

export const LIMITS = {
  handshakeFrameBytes: 64 * 1024,
  frameBytes: 25 * MIB,
  jsonDepth: 64,
  jsonValues: 100_000,
  handshakeMs: 10_000,
  tickMs: 30_000,
  /** How long an automatic gateway outlasts its last client and its last work. */
  idleMs: 60_000,
  connections: 1000,
  /** Connections that have not yet shown a token. */
  strangers: 256,
  /** The rest are for each connection. */
  unansweredCalls: 256,
  unansweredBytes: 50 * MIB,
  refusalsPerTick: 1000,
  /** With this much unread, calls wait and notices are dropped. */
  congestedBytes: 4 * MIB,
  bufferedBytes: 50 * MIB,
};
export type Limits = typeof LIMITS;
