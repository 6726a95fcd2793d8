import * as z from 'zod/mini';
import { CoppiceError, describeError, type ErrorCode } from '../model/errors.ts';

export const wireError = z.object({
  code: z.string(),
  message: z.string(),
  details: z.optional(z.unknown()),
});
export type WireError = z.infer<typeof wireError>;

const ourDetails = z.object({
  coppiceCode: z.string(),
  hint: z.optional(z.string()),
  result: z.optional(z.looseObject({})),
});

/** The request itself was sound, and may succeed another time. */
const UNAVAILABLE: ReadonlySet<ErrorCode> = new Set([
  'unavailable',
  'invalid-config',
  'locked',
  'limit',
  'git-unusable',
  'git-failed',
  'script-failed',
  'snapshot-failed',
  'registry-damaged',
  'newer-format',
  'interrupted',
  'system',
  'internal',
]);

/** `detailCode` is one of those that OpenClaw's clients look for in `details.code`. */
export function toWireError(error: unknown, detailCode?: string): WireError {
  const { code, message, hint } = describeError(error);
  const result = error instanceof CoppiceError ? error.result : undefined;
  const details = { code: detailCode, coppiceCode: code, hint, result };
  // A refused token is an invalid `connect`; FORBIDDEN is for scopes.
  if (code !== 'forbidden' || detailCode) {
    return {
      code: UNAVAILABLE.has(code) ? 'UNAVAILABLE' : 'INVALID_REQUEST',
      message: message || code,
      details,
    };
  }
  const missingScope = /^missing scope: (\S+)$/.exec(message)?.[1];
  const scopeDetails = missingScope && {
    code: 'MISSING_SCOPE',
    missingScope,
    requiredScopes: [missingScope],
  };
  return { code: 'FORBIDDEN', message, details: { ...details, ...scopeDetails } };
}

/** The error that the method threw; from an OpenClaw gateway, the nearest of ours. */
export function fromWireError({ code, message, details }: WireError): CoppiceError {
  const ours = ourDetails.safeParse(details).data;
  if (ours) return new CoppiceError(ours.coppiceCode as ErrorCode, message, ours.hint, ours.result);
  const nearest = code === 'FORBIDDEN' ? 'forbidden' : code === 'UNAVAILABLE' ? 'unavailable' : 'refused';
  return new CoppiceError(nearest, message);
}
