import * as z from 'zod/mini';
import { SCOPES } from '../../model/scopes.ts';
import { createToken, listTokens, revokeToken } from '../../store/tokens.ts';
import { method } from '../method.ts';

const scope = z.enum(SCOPES);

/** No gateway serves these: a token could otherwise outlive its revocation by making another. */
const LOCAL = { scope: 'operator.admin', isLocal: true, worksOnDamage: true } as const;

export const tokenMethods = {
  'tokens.create': method({
    ...LOCAL,
    input: z.strictObject({ scope }),
    output: z.object({ id: z.string(), token: z.string(), scope }),
    handler: ({ layout, host }, params) => createToken(layout, params.scope, host.now()),
  }),
  'tokens.list': method({
    ...LOCAL,
    input: z.strictObject({}),
    output: z.object({ tokens: z.array(z.object({ id: z.string(), scope, createdAt: z.number() })) }),
    handler: ({ layout }) => ({ tokens: listTokens(layout).map(({ sha256, ...token }) => token) }),
  }),
  'tokens.revoke': method({
    ...LOCAL,
    input: z.strictObject({ id: z.string() }),
    output: z.object({ id: z.string(), revoked: z.boolean() }),
    async handler({ layout }, { id }) {
      await revokeToken(layout, id);
      return { id, revoked: true };
    },
  }),
};
