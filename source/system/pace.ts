import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;
let sliceEnd = 0;

/**
 * Synchronous file calls are several times faster than asynchronous ones. A long loop of them awaits
 * this at each turn, so that keys and sockets are still served.
 */
export async function pace(): Promise<void> {
  if (performance.now() < sliceEnd) return;
  await setImmediate();
  sliceEnd = performance.now() + SLICE_MS;
}
