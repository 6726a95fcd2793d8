import type { Client } from './client.ts';
import type { Service } from './service.ts';

/**
 * A client with every scope that runs each method here.
 * `asUi` attends to suggestions, cleans up hourly, and dispatches for commands.
 */
export function embeddedClient(service: Service, { asUi = false } = {}): Client {
  const closing = new AbortController();
  const detach = asUi ? service.attachUi() : undefined;
  if (asUi) service.cleanUpHourly();
  const dispatch = () => service.invoke('workboard.cards.dispatch', {}, { scopes: ['operator.admin'] });
  // Loaded late, since every command comes through this file.
  const offer = asUi
    ? import('../engine/board/delegate.ts').then(({ offerToDispatch }) =>
        offerToDispatch(service.layout, dispatch),
      )
    : undefined;
  return {
    connection: { mode: 'embedded' },
    restoresExactly: true,
    get ownTurns() {
      return service.turnCount;
    },
    call: (name, params, options) =>
      service.invoke(name, params, { ...options, scopes: ['operator.admin'], gone: closing.signal }),
    obstacle: () => undefined,
    subscribe: (listener) => service.subscribe(listener),
    async close() {
      detach?.();
      (await offer)?.();
      closing.abort();
      await service.close();
    },
  };
}
