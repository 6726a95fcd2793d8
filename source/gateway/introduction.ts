import * as z from 'zod/mini';
import type { Caller } from '../api/method.ts';
import { CoppiceError } from '../model/errors.ts';
import { allows, type Scope } from '../model/scopes.ts';
import { asking } from '../model/session.ts';
import { validate } from '../model/validate.ts';
import { type Environment, outsideAnyTree } from '../system/process.ts';
import { INTRODUCE_METHOD } from './protocol.ts';

const text = z.string().check(z.regex(/^[^\0]*$/));

const introduction = z.strictObject({
  asking: z.optional(asking),
  asksTrust: z.optional(z.boolean()),
  env: z.optional(z.record(text, z.optional(text))),
  /** Whether `env` counts on a gateway that was started by hand too. */
  overlay: z.optional(z.boolean()),
});

/** What a client says of itself, for all its later calls. It is kept in memory, while the connection lasts. */
export type Introduction = z.infer<typeof introduction>;

export type OwnEnvironment = { env: Environment; isAutomatic: boolean };

export function readIntroduction(
  params: unknown,
  scopes: readonly Scope[],
  own: OwnEnvironment,
): Pick<Caller, 'env' | 'asking' | 'trustPrompt'> {
  const where = `Invalid ${INTRODUCE_METHOD} parameters`;
  const { asking, asksTrust, env, overlay } = validate(introduction, params, 'invalid-params', where);
  const person = { asking, ...(asksTrust && { trustPrompt: { declined: new Set<string>() } }) };
  if (!env) return person;
  // Whoever chooses PATH chooses the programs.
  if (!allows(scopes, 'operator.admin')) throw new CoppiceError('forbidden', 'missing scope: operator.admin');
  if (!own.isAutomatic && !overlay) return person;
  return { ...person, env: outsideAnyTree(own.isAutomatic ? env : { ...own.env, ...env }) };
}
