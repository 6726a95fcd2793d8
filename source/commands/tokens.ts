import { SCOPES } from '../model/scopes.ts';
import { formatSpan } from '../model/text.ts';
import { oneOf } from './arguments.ts';
import { columns } from './columns.ts';
import { type Handler, usageError } from './command.ts';
import { expectLocal } from './gateway.ts';

export const create: Handler = async (invocation) => {
  const { flags, call, notify } = invocation;
  if (flags.scope === undefined) {
    throw usageError('"coppice token create" needs --scope: read, write or admin.', 'token create');
  }
  const scope =
    SCOPES.find((full) => full === `operator.${flags.scope}`) ?? oneOf('--scope', flags.scope, SCOPES);
  expectLocal(invocation);
  const json = await call('tokens.create', { scope });
  if (!flags.json)
    notify({ kind: 'info', text: `Created ${json.id} with ${scope}. The token is shown only now.` });
  return { json, text: () => json.token };
};

export const list: Handler = async (invocation) => {
  expectLocal(invocation);
  const { tokens } = await invocation.call('tokens.list', {});
  const rows = tokens.map(({ id, scope, createdAt }) => [
    id,
    scope,
    formatSpan(invocation.host.now() - createdAt),
  ]);
  return {
    json: { tokens },
    text: () =>
      rows.length > 0
        ? columns([['ID', 'SCOPE', 'AGE'], ...rows])
        : 'No tokens. "coppice token create --scope read" makes one.',
  };
};

export const revoke: Handler = async (invocation) => {
  const [id = ''] = invocation.args;
  expectLocal(invocation);
  return { json: await invocation.call('tokens.revoke', { id }), text: () => `Revoked ${id}.` };
};
