import { randomUUID } from 'node:crypto';
import * as z from 'zod/mini';
import manifest from '../../package.json' with { type: 'json' };
import { SERVED_METHODS } from '../api/methods.ts';
import { CoppiceError } from '../model/errors.ts';
import { allows, SCOPES, type Scope } from '../model/scopes.ts';
import { validate } from '../model/validate.ts';
import type { StoredToken } from '../store/tokens.ts';
import type { Keyring } from './keyring.ts';
import {
  BROADCASTS,
  CANCEL_METHOD,
  CLOSE,
  INTRODUCE_METHOD,
  type Limits,
  NOTICE_EVENT,
  NOTICES_CAPABILITY,
  PROTOCOL,
  SCOPES_METHOD,
  SUGGESTIONS_CAPABILITY,
} from './protocol.ts';
import type { Request } from './request.ts';
import { toWireError, type WireError } from './wire-error.ts';

/** What a connection may do, and what it asked to hear. */
export type Grant = { token: StoredToken; scopes: Scope[]; suggestions: boolean; notices: boolean };
export type Refusal = { error: WireError; closeCode: number };

const versions = z.object({ minProtocol: z.int(), maxProtocol: z.int() });
const connectParams = z.object({
  client: z.object({ id: z.string() }),
  role: z.optional(z.literal('operator')),
  scopes: z.optional(z.array(z.string())),
  caps: z.optional(z.array(z.string())),
  auth: z.optional(z.object({ token: z.optional(z.string()) })),
});

/** Judges a connection's first request. */
export function authenticate({ method, params }: Request, keyring: Keyring): Grant | Refusal {
  if (method !== 'connect') throw new CoppiceError('invalid-params', 'The first request must be connect.');
  const where = 'Invalid connect parameters';
  // The version comes first, because another version's parameters may differ.
  const { minProtocol, maxProtocol } = validate(versions, params, 'invalid-params', where);
  if (minProtocol > PROTOCOL || maxProtocol < PROTOCOL) {
    const message = `protocol mismatch: this gateway speaks ${PROTOCOL}, not ${minProtocol} to ${maxProtocol}`;
    const error = toWireError(new CoppiceError('refused', message), 'PROTOCOL_MISMATCH');
    return { error, closeCode: CLOSE.protocol };
  }
  const { auth, scopes = [], caps = [] } = validate(connectParams, params, 'invalid-params', where);
  if (!auth?.token) return unauthorized('no token was given', 'AUTH_TOKEN_MISSING');
  const token = keyring.find(auth.token);
  if (!token) return unauthorized('the token is wrong or has been revoked', 'AUTH_TOKEN_MISMATCH');
  return {
    token,
    scopes: SCOPES.filter((scope) => scopes.includes(scope) && allows([token.scope], scope)),
    suggestions: caps.includes(SUGGESTIONS_CAPABILITY),
    notices: caps.includes(NOTICES_CAPABILITY),
  };
}

export function helloOk({ scopes }: Grant, limits: Limits) {
  return {
    type: 'hello-ok',
    protocol: PROTOCOL,
    server: { version: manifest.version, connId: randomUUID() },
    features: {
      methods: [...Object.keys(SERVED_METHODS), CANCEL_METHOD, SCOPES_METHOD, INTRODUCE_METHOD],
      events: ['connect.challenge', 'tick', 'shutdown', NOTICE_EVENT, ...BROADCASTS],
    },
    snapshot: {
      presence: [],
      health: {},
      stateVersion: { presence: 0, health: 0 },
      uptimeMs: Math.round(performance.now()),
      authMode: 'token',
    },
    auth: { role: 'operator', scopes },
    policy: {
      maxPayload: limits.frameBytes,
      maxBufferedBytes: limits.bufferedBytes,
      tickIntervalMs: limits.tickMs,
    },
  };
}

function unauthorized(cause: string, detailCode: string): Refusal {
  const hint = 'Make a token with "coppice token create" where the gateway runs.';
  const error = toWireError(new CoppiceError('forbidden', `unauthorized: ${cause}`, hint), detailCode);
  return { error, closeCode: CLOSE.policy };
}
