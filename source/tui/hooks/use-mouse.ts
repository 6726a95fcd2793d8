import type { DOMElement } from 'ink';
import { useLayoutEffect, useRef } from 'react';
import type { Handlers } from '../store/targets.ts';
import { useStore } from './use-store.ts';

/** Returns a ref for the `<Box>` that is to answer the mouse. */
export function useMouse(handlers: Handlers) {
  const box = useRef<DOMElement>(null);
  const targets = useStore((store) => store.targets);
  useLayoutEffect(() => (box.current ? targets.add(box.current, handlers) : undefined));
  return box;
}
