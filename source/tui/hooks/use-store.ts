import { createContext, useContext, useSyncExternalStore } from 'react';
import type { Store } from '../store/store.ts';

export const StoreContext = createContext<Store | undefined>(undefined);

/** Reads from the store. The component is drawn again whenever anything in it changes. */
export function useStore<Value>(select: (store: Store) => Value): Value {
  const store = useContext(StoreContext);
  if (!store) throw new Error('useStore needs an <App> around it.');
  useSyncExternalStore(store.redraw.subscribe, store.redraw.version);
  return select(store);
}

export const useClient = () => useStore(({ client }) => client);
export const useHost = () => useStore(({ host }) => host);
export const useLists = () => useStore(({ lists }) => lists);
export const useView = () => useStore(({ view }) => view);
export const useDialog = () => useStore(({ dialogs }) => dialogs.current);
export const useStatuses = () => useStore(({ statuses }) => statuses);
export const useKeyOf = (action: string) => useStore(({ keymap }) => keymap.keyOf(action));
