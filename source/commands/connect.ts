import manifest from '../../package.json' with { type: 'json' };
import type { Client } from '../api/client.ts';
import { embeddedClient } from '../api/embedded.ts';
import { Service } from '../api/service.ts';
import type { Host } from '../engine/core/context.ts';
import { messageOf } from '../model/errors.ts';
import type { Asking } from '../model/session.ts';
import { openStateFolder } from '../store/layout.ts';
import type { Command } from './command.ts';
import type { Flags } from './flags.ts';

export type Wishes = Pick<Command, 'gateway'> & {
  flags: Flags;
  asking?: Asking;
  asUi?: boolean;
  /** As a UI does. */
  reconnect?: boolean;
  /** A person is at hand to agree to a repository's scripts. */
  asksTrust?: boolean;
  signal?: AbortSignal;
};

/** The gateway that --gateway names, else this state folder's if the command wants it, else this process. */
export async function connect(host: Host, wishes: Wishes): Promise<Client> {
  const { flags, gateway, asking, asksTrust, asUi = false } = wishes;
  const embed = (warning?: string) =>
    embeddedClient(new Service(host, { longLived: asUi }), { asUi, asking, asksTrust, warning });
  if (
    flags.gateway === undefined &&
    (flags.embedded || !gateway || (gateway === 'for-status' && !flags.status))
  )
    return embed();
  const layout = openStateFolder(host.env, host.home);
  const isRunning = async () => (await import('../store/gateway-file.ts')).findGateway(layout);
  if (flags.gateway === undefined && gateway !== 'always') {
    const running = await isRunning();
    if (!running || (gateway === 'for-status' && running.release !== manifest.version)) return embed();
  }
  const { connectLocal, connectNamed } = await import('./connect-gateway.ts');
  if (flags.gateway !== undefined) return connectNamed(host, layout, flags.gateway, wishes);
  try {
    return (await connectLocal(host, layout, wishes)) ?? embed();
  } catch (error) {
    if (gateway === 'for-status') return embed();
    if (!asUi) throw error;
    return embed(`No gateway, so turns stop when this UI closes: ${messageOf(error)}`);
  }
}
