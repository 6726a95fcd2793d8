import type * as z from 'zod/mini';
import type { Method } from './method.ts';
import { cardMethods } from './methods/cards.ts';
import { mergeMethods } from './methods/merges.ts';
import { sessionMethods } from './methods/sessions.ts';
import { stateMethods } from './methods/state.ts';
import { suggestionMethods } from './methods/suggestions.ts';
import { worktreeMethods } from './methods/worktrees.ts';

/** Everything that a command, the UI or a gateway client can ask for. */
export const METHODS = {
  ...worktreeMethods,
  ...mergeMethods,
  ...sessionMethods,
  ...suggestionMethods,
  ...cardMethods,
  ...stateMethods,
};

export type MethodName = keyof typeof METHODS;
export type Params<Name extends MethodName> = z.input<(typeof METHODS)[Name]['input']>;
export type Result<Name extends MethodName> = z.output<(typeof METHODS)[Name]['output']>;

export function findMethod(name: string): Method | undefined {
  return Object.hasOwn(METHODS, name) ? METHODS[name as MethodName] : undefined;
}
