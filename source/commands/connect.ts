import type { Client } from '../api/client.ts';
import { embeddedClient } from '../api/embedded.ts';
import { Service } from '../api/service.ts';
import type { Host } from '../engine/context.ts';
import { openStateFolder } from '../store/layout.ts';
import type { Flags } from './flags.ts';

type Wishes = { flags: Flags; prefersGateway?: boolean; asUi?: boolean };

/** The gateway that --gateway names, else this state folder's if it is wanted and running, else this process. */
export async function connect(host: Host, { flags, prefersGateway, asUi = false }: Wishes): Promise<Client> {
  const { gateway: url, embedded } = flags;
  const layout = () => openStateFolder(host.env, host.home);
  const isRunning = async () => (await import('../store/gateway-file.ts')).findGateway(layout());
  if (url === undefined && (embedded || !prefersGateway || !(await isRunning()))) {
    return embeddedClient(new Service(host, { longLived: asUi }), { asUi });
  }
  const [{ connectGateway }, { localAddress, namedAddress }] = await Promise.all([
    import('../gateway/client.ts'),
    import('../gateway/locate.ts'),
  ]);
  const locate = () =>
    url === undefined
      ? localAddress(layout())
      : namedAddress(layout(), url, host.env.COPPICE_GATEWAY_TOKEN?.trim());
  return connectGateway(locate, { reconnect: asUi, suggestions: asUi });
}
