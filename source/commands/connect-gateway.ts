import type { Client } from '../api/client.ts';
import type { Host } from '../engine/core/context.ts';
import { ensureGateway, isOutdated } from '../gateway/automatic.ts';
import { connectGateway, type GatewayClientOptions } from '../gateway/client.ts';
import { localAddress, namedAddress } from '../gateway/locate.ts';
import { findGateway } from '../store/gateway-file.ts';
import type { Layout } from '../store/layout.ts';
import type { Wishes } from './connect.ts';

const MAX_TRIES = 3;

export function connectNamed(host: Host, layout: Layout, url: string, wishes: Wishes): Promise<Client> {
  const locate = () => namedAddress(layout, url, host.env.COPPICE_GATEWAY_TOKEN?.trim());
  return connectGateway(locate, optionsOf(host, wishes));
}

/** Returns nothing if no gateway is running after all, and the command starts none. */
export async function connectLocal(host: Host, layout: Layout, wishes: Wishes): Promise<Client | undefined> {
  for (let tries = 1; ; tries++) {
    const before = await findGateway(layout);
    if (wishes.gateway === 'always' || (before && isOutdated(before)))
      await ensureGateway(host, layout, wishes.signal);
    const running = await findGateway(layout);
    if (!running && wishes.gateway !== 'always') return undefined;
    try {
      return await connectGateway(locator(host, layout, running?.automatic), optionsOf(host, wishes));
    } catch (error) {
      // An automatic gateway may end, or make way, just as we arrive.
      if (tries >= MAX_TRIES || (running && (await findGateway(layout))?.pid === running.pid)) throw error;
    }
  }
}

/** A UI that loses an automatic gateway starts another. One started by hand is its owner's to start again. */
function locator(host: Host, layout: Layout, automatic = false) {
  let wasAutomatic = automatic;
  return async () => {
    if (wasAutomatic) await ensureGateway(host, layout);
    wasAutomatic = (await findGateway(layout))?.automatic ?? wasAutomatic;
    return localAddress(layout);
  };
}

function optionsOf(
  { env }: Host,
  { gateway, asking, asksTrust, asUi, reconnect }: Wishes,
): GatewayClientOptions {
  return {
    reconnect: reconnect ?? asUi,
    suggestions: asUi,
    introduction: { env, asking, asksTrust, overlay: gateway === 'always' || gateway === 'for-status' },
  };
}
