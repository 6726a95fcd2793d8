import { useStdin } from 'ink';
import { useLayoutEffect } from 'react';
import { point } from '../keymap/point.ts';
import { press } from '../keymap/press.ts';
import type { Store } from '../store/store.ts';
import { themeOfAnswer } from '../terminal/background.ts';
import { type Key, KeyReader } from '../terminal/keys.ts';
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
      if (store.view.isLent) return;
      for (const key of reader.read(chunk)) take(store, key);
      // A key that has just lent the terminal leaves the time to the guest.
      if (!store.view.isLent) store.redraw.now();
    };
    stdin.on('data', read);
    return () => void stdin.off('data', read);
  }, [store, stdin]);
}

function take(store: Store, key: Key): void {
  const { view, config } = store;
  if (key.at) point(store, key.name, key.at);
  else if (key.answer) view.theme = (config.ui.theme === 'auto' && themeOfAnswer(key.answer)) || view.theme;
  else if (key.name !== 'other-button') press(store, key);
}
