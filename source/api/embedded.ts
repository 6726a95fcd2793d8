import type { Client } from './client.ts';
import type { Service } from './service.ts';

/** A client with every scope that runs each method here. `asUi` attends to suggestions and cleans up hourly. */
export function embeddedClient(service: Service, { asUi = false } = {}): Client {
  const closing = new AbortController();
  const detach = asUi ? service.attachUi() : undefined;
  if (asUi) service.cleanUpHourly();
  return {
    connection: { mode: 'embedded' },
    get ownTurns() {
      return service.turnCount;
    },
    call: (name, params, options) =>
      service.invoke(name, params, { ...options, scopes: ['operator.admin'], gone: closing.signal }),
    obstacle: () => undefined,
    subscribe: (listener) => service.subscribe(listener),
    async close() {
      detach?.();
      closing.abort();
      await service.close();
    },
  };
}
