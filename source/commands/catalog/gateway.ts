import { type Command, from } from '../command.ts';

const gateway = from(() => import('../gateway.ts'));
const tokens = from(() => import('../tokens.ts'));

export const GATEWAY: Command[] = [
  {
    name: 'gateway',
    flags: ['port', 'host', 'detach'],
    summary: 'Serve every method on a WebSocket, so that runs outlive the UI',
    example: 'coppice gateway --detach',
    load: gateway('serve'),
  },
  {
    name: 'gateway automatic',
    hidden: true,
    summary: 'Be the gateway that the UI and "coppice new" start',
    example: 'coppice gateway automatic',
    load: gateway('serveAutomatically'),
  },
  {
    name: 'gateway status',
    summary: 'Say whether a gateway is running, and where',
    example: 'coppice gateway status',
    load: gateway('status'),
  },
  {
    name: 'gateway stop',
    summary: 'Stop the gateway, its runs and every terminal, and keep their work',
    example: 'coppice gateway stop',
    load: gateway('stop'),
  },
  {
    name: 'token create',
    flags: ['scope'],
    summary: 'Make a token for a gateway client',
    example: 'coppice token create --scope read',
    load: tokens('create'),
  },
  {
    name: 'token list',
    summary: "List the tokens' ids and scopes",
    example: 'coppice token list',
    load: tokens('list'),
  },
  {
    name: 'token revoke',
    args: ['ID'],
    summary: 'Revoke a token, and end its connections',
    example: 'coppice token revoke tok_3f9a12c45be0',
    load: tokens('revoke'),
  },
];
