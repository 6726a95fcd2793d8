import type { Store } from './store.ts';

/** Computes anew only when a source has changed: every key in the footer asks for the selected row, on every frame. */
export function remembered<Value>(sourcesOf: (store: Store) => unknown[], compute: (store: Store) => Value) {
  const memory = (): { last?: { sources: unknown[]; value: Value } } => ({});
  return (store: Store): Value => {
    const state = store.stateOf(memory);
    const sources = sourcesOf(store);
    if (!state.last?.sources.every((source, index) => source === sources[index]))
      state.last = { sources, value: compute(store) };
    return state.last.value;
  };
}
