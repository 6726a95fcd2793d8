import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { CoppiceError } from '../model/errors.ts';
import { SCOPES, type Scope } from '../model/scopes.ts';
import { validate } from '../model/validate.ts';
import { readText, writeDurably } from '../system/files.ts';
import { withLock } from '../system/locks.ts';
import type { Layout } from './layout.ts';
import { readVersioned, writeVersioned } from './versioned.ts';

const storedToken = z.object({
  id: z.string(),
  scope: z.enum(SCOPES),
  createdAt: z.number(),
  sha256: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
});
export type StoredToken = z.infer<typeof storedToken>;

export const tokensFile = (layout: Layout) => join(layout.root, 'tokens.json');
export const adminTokenFile = (layout: Layout) => join(layout.root, 'gateway.token');

export function listTokens(layout: Layout): StoredToken[] {
  const content = readVersioned<object>(tokensFile(layout)) ?? { tokens: [] };
  const schema = z.object({ tokens: z.array(storedToken) });
  return validate(schema, content, 'system', `${tokensFile(layout)} is damaged`).tokens;
}

/** The token itself is returned this once, and stored nowhere. */
export async function createToken(layout: Layout, scope: Scope, createdAt: number) {
  const id = `tok_${randomBytes(6).toString('hex')}`;
  const token = newSecret();
  await changeTokens(layout, (tokens) => [...tokens, { id, scope, createdAt, sha256: hashOf(token) }]);
  return { id, token, scope };
}

export function revokeToken(layout: Layout, id: string): Promise<void> {
  return changeTokens(layout, (tokens) => {
    const others = tokens.filter((token) => token.id !== id);
    if (others.length < tokens.length) return others;
    throw new CoppiceError('not-found', `There is no token "${id}".`, '"coppice token list" shows the ids.');
  });
}

export function readAdminToken(layout: Layout): string | undefined {
  return readText(adminTokenFile(layout))?.trim() || undefined;
}

/** Keeps the token of earlier gateways, so that their clients can come back. Only the gateway calls this. */
export function ensureAdminToken(layout: Layout): StoredToken {
  const token = readAdminToken(layout) ?? newSecret();
  // Written even if it is there, which makes it owner-only again.
  writeDurably(adminTokenFile(layout), token);
  return { id: 'admin', scope: 'operator.admin', createdAt: 0, sha256: hashOf(token) };
}

export function matchToken(tokens: readonly StoredToken[], offered: string): StoredToken | undefined {
  const hash = Buffer.from(hashOf(offered));
  return tokens.find(({ sha256 }) => timingSafeEqual(Buffer.from(sha256), hash));
}

function changeTokens(layout: Layout, change: (tokens: StoredToken[]) => StoredToken[]): Promise<void> {
  return withLock(layout.locks('tokens'), () =>
    writeVersioned(tokensFile(layout), { tokens: change(listTokens(layout)) }),
  );
}

/** 256 random bits cannot be guessed, so a plain hash protects them as well as a slow one would. */
const newSecret = () => `coppice_${randomBytes(32).toString('base64url')}`;
const hashOf = (token: string) => createHash('sha256').update(token).digest('hex');
