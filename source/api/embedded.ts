import type { Asking } from '../model/session.ts';
import type { Client } from './client.ts';
import type { Service } from './service.ts';

type Options = { asUi?: boolean; asking?: Asking; asksTrust?: boolean; warning?: string };

/** A client with every scope that runs each method here. `asUi` attends to suggestions, and cleans up hourly. */
export function embeddedClient(
  service: Service,
  { asUi = false, asking, asksTrust, warning }: Options = {},
): Client {
  const closing = new AbortController();
  const trustPrompt = asksTrust ? { declined: new Set<string>() } : undefined;
  const detach = asUi ? service.attachUi() : undefined;
  if (asUi) service.cleanUpHourly();
  if (asUi) service.followPullRequests();
  return {
    connection: { mode: 'embedded', ...(warning && { warning }) },
    restoresExactly: true,
    get ownTurns() {
      return service.turnCount;
    },
    call: (name, params, options) =>
      service.invoke(name, params, {
        ...options,
        scopes: ['operator.admin'],
        gone: closing.signal,
        asking,
        trustPrompt,
        isLocal: true,
      }),
    obstacle: () => undefined,
    subscribe: (listener) => service.subscribe(listener),
    async close() {
      detach?.();
      closing.abort();
      await service.close();
    },
  };
}
