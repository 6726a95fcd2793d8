import type { Store } from '../store/store.ts';

/** While another program has the terminal, the UI draws and polls nothing, which would only slow that one's keys. */
export async function whileLent<Result>(
  { view, redraw }: Store,
  guest: () => Promise<Result>,
): Promise<Result> {
  view.isLent = true;
  redraw.soon();
  try {
    return await guest();
  } finally {
    view.isLent = false;
    redraw.now();
  }
}
