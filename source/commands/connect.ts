import type { Client } from '../api/client.ts';
import { embeddedClient } from '../api/embedded.ts';
import { Service } from '../api/service.ts';
import type { Host } from '../engine/context.ts';
import type { Flags } from './flags.ts';

type Wishes = { flags: Flags; prefersGateway?: boolean; asUi?: boolean };

export async function connect(host: Host, { asUi = false }: Wishes): Promise<Client> {
  return embeddedClient(new Service(host, { longLived: asUi }), { asUi });
}
