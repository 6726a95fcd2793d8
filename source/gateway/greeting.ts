import * as z from 'zod/mini';
import manifest from '../../package.json' with { type: 'json' };
import { SCOPES, type Scope } from '../model/scopes.ts';
import { validate } from '../model/validate.ts';
import type { Address } from './address.ts';
import type { Introduction } from './introduction.ts';
import type { Link } from './link.ts';
import { OPENCLAW_SCOPES } from './openclaw.ts';
import {
  CANCEL_METHOD,
  INTRODUCE_METHOD,
  NOTICES_CAPABILITY,
  PROTOCOL,
  SCOPES_METHOD,
  SUGGESTIONS_CAPABILITY,
} from './protocol.ts';

const PATIENCE_MS = 15_000;
const MISSED_TICKS = 2.5;

const helloOk = z.object({
  server: z.optional(z.object({ version: z.optional(z.string()) })),
  features: z.object({ methods: z.array(z.string()) }),
  auth: z.object({ scopes: z.array(z.string()) }),
  policy: z.object({ tickIntervalMs: z.int().check(z.gte(1), z.lte(86_400_000)) }),
});
const methodScopes = z.object({ scopes: z.record(z.string(), z.enum(SCOPES)) });

export type Wishes = {
  /** The scopes to ask for; by default, all that the token allows. */
  scopes?: readonly Scope[];
  /** Hears `task.suggestion`. With `operator.admin`, also counts as a UI that answers agents. */
  suggestions?: boolean;
  /** When this client's turns wait for a person. Its `env` goes only to an address that `isLocal`. */
  introduction?: Introduction;
};

/** What a gateway offers to one connection. */
export type Offer = {
  isCoppice: boolean;
  version: string | undefined;
  methods: string[];
  granted: Scope[];
  needed: Partial<Record<string, Scope>>;
};

/** The client's half of the handshake. */
export async function greet(link: Link, { token, isLocal }: Address, wishes: Wishes): Promise<Offer> {
  link.expectTrafficEvery(PATIENCE_MS);
  await new Promise<void>((resolve, reject) => {
    link.onEvent = (event) => event === 'connect.challenge' && resolve();
    void link.ended.then(reject);
  });
  const answer = await link.request('connect', {
    minProtocol: PROTOCOL,
    maxProtocol: PROTOCOL,
    // OpenClaw accepts only the ids and modes that it lists. These are its reference client's.
    client: {
      id: 'gateway-client',
      mode: 'backend',
      displayName: 'Coppice',
      version: manifest.version,
      platform: process.platform,
    },
    role: 'operator',
    scopes: wishes.scopes ?? SCOPES,
    caps: [NOTICES_CAPABILITY, ...(wishes.suggestions ? [SUGGESTIONS_CAPABILITY] : [])],
    auth: { token },
  });
  const { server, features, auth, policy } = validate(helloOk, answer, 'unavailable', 'Invalid hello-ok');
  const { methods } = features;
  const isCoppice = methods.includes(SCOPES_METHOD);
  const needed = isCoppice
    ? validate(methodScopes, await link.request(SCOPES_METHOD, {}), 'unavailable', 'Invalid scopes').scopes
    : OPENCLAW_SCOPES;
  link.canCancel = methods.includes(CANCEL_METHOD);
  link.expectTrafficEvery(Math.max(PATIENCE_MS, policy.tickIntervalMs * MISSED_TICKS));
  const granted = SCOPES.filter((scope) => auth.scopes.includes(scope));
  if (wishes.introduction && methods.includes(INTRODUCE_METHOD)) {
    const { env, asksTrust, ...always } = wishes.introduction;
    // An older gateway refuses a key that it does not know.
    const rest = methods.includes('scripts.trust') ? { ...always, asksTrust } : always;
    await link.request(
      INTRODUCE_METHOD,
      isLocal && granted.includes('operator.admin') ? { ...rest, env } : rest,
    );
  }
  return { isCoppice, version: server?.version, methods, needed, granted };
}
