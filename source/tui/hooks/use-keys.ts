import { useStdin } from 'ink';
import { useLayoutEffect } from 'react';
import { press } from '../keymap/press.ts';
import { KeyReader } from '../terminal/keys.ts';
import { useStore } from './use-store.ts';

/**
 * Gives each key to the dialog or the screen on show. Keys that arrive together act one after another and cost
 * one frame; Ink's `useInput` would take them for one key, and a paste for keys.
 */
export function useKeys(): void {
  const { stdin } = useStdin();
  const store = useStore((whole) => whole);
  useLayoutEffect(() => {
    const reader = new KeyReader();
    const read = (chunk: string) => {
      for (const key of reader.read(chunk)) press(store, key);
      store.redraw.now();
    };
    stdin.on('data', read);
    return () => void stdin.off('data', read);
  }, [store, stdin]);
}
