import * as z from 'zod/mini';
import type { Context } from '../engine/core/context.ts';
import type { Notice } from '../model/events.ts';
import type { Scope } from '../model/scopes.ts';
import type { Asking } from '../model/session.ts';
import type { TrustPrompt } from '../model/trust.ts';
import type { Environment } from '../system/process.ts';

/** Who is calling. */
export type Caller = {
  scopes: readonly Scope[];
  /** Cancels this call. */
  signal?: AbortSignal;
  /** Aborted when the caller's connection ends. */
  gone?: AbortSignal;
  onNotice?(notice: Notice): void;
  /** For its agents, scripts and git, in place of the service's own. */
  env?: Environment;
  /** It has only the little that an automatic gateway inherits, so a forge may refuse it and not the user. */
  isBare?: boolean;
  asking?: Asking;
  trustPrompt?: TrustPrompt;
  /** The descriptor for a run's command to read. */
  stdin?: number;
  /** It is in this process. */
  isLocal?: boolean;
};

export type Method<
  Input extends z.ZodMiniType = z.ZodMiniType,
  Output extends z.ZodMiniType = z.ZodMiniType,
> = {
  /** The least that it needs. */
  scope: Scope;
  /** Whether these particular parameters need `operator.admin`. */
  needsAdmin?(params: z.output<Input>, context: Context): boolean;
  input: Input;
  output: Output;
  /** It runs even when the registry or the configuration cannot be read. */
  worksOnDamage?: boolean;
  /** It only waits and looks, so a gateway that makes way may cut it short. */
  onlyWatches?: boolean;
  /** Only an embedded client may call it. */
  isLocal?: boolean;
  handler(
    context: Context,
    params: z.output<Input>,
    caller: Caller,
  ): Promise<z.output<Output>> | z.output<Output>;
};

/** Only ties a handler's types to its schemas. */
export function method<Input extends z.ZodMiniType, Output extends z.ZodMiniType>(
  definition: Method<Input, Output>,
) {
  return definition;
}

const withoutNul = z.refine<string>((value) => !value.includes('\0'), 'must not hold a NUL character');

export const word = z.string().check(z.maxLength(4096), withoutNul);
export const absolutePath = word.check(z.regex(/^\//, 'must be an absolute path'));
export const message = z.string().check(z.maxLength(1024 * 1024), z.regex(/\S/, 'must not be blank'));
export const argument = z.string().check(z.maxLength(1024 * 1024), withoutNul);
export const commitMessage = argument.check(z.regex(/\S/, 'must not be blank'));
export const flag = z.optional(z.boolean());
