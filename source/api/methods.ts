import type * as z from 'zod/mini';
import { attentionMethods } from './methods/attention.ts';
import { branchMethods } from './methods/branches.ts';
import { cardMethods } from './methods/cards.ts';
import { checkpointMethods } from './methods/checkpoints.ts';
import { commandMethods } from './methods/commands.ts';
import { commentMethods } from './methods/comments.ts';
import { mergeMethods } from './methods/merges.ts';
import { projectMethods } from './methods/project.ts';
import { pullRequestMethods } from './methods/pull-requests.ts';
import { recordMethods } from './methods/records.ts';
import { reviewMethods } from './methods/reviews.ts';
import { scriptMethods } from './methods/scripts.ts';
import { sessionMethods } from './methods/sessions.ts';
import { stateMethods } from './methods/state.ts';
import { statusMethods } from './methods/status.ts';
import { suggestionMethods } from './methods/suggestions.ts';
import { terminalMethods } from './methods/terminals.ts';
import { tokenMethods } from './methods/tokens.ts';
import { turnMethods } from './methods/turns.ts';
import { worktreeMethods } from './methods/worktrees.ts';

/** Everything that a command, the UI or a gateway client can ask for. */
export const METHODS = {
  ...recordMethods,
  ...statusMethods,
  ...worktreeMethods,
  ...scriptMethods,
  ...commandMethods,
  ...projectMethods,
  ...reviewMethods,
  ...commentMethods,
  ...mergeMethods,
  ...checkpointMethods,
  ...branchMethods,
  ...pullRequestMethods,
  ...sessionMethods,
  ...turnMethods,
  ...terminalMethods,
  ...attentionMethods,
  ...suggestionMethods,
  ...cardMethods,
  ...stateMethods,
  ...tokenMethods,
};

/** What a gateway offers. */
export const SERVED_METHODS = Object.fromEntries(
  Object.entries(METHODS).filter(([, { isLocal }]) => !isLocal),
);

export type MethodName = keyof typeof METHODS;
export type Params<Name extends MethodName> = z.input<(typeof METHODS)[Name]['input']>;
export type Result<Name extends MethodName> = z.output<(typeof METHODS)[Name]['output']>;
