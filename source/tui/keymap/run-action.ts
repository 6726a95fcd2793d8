import { noteLooking } from '../actions/look.ts';
import type { Store } from '../store/store.ts';
import type { Action } from './action.ts';

/** Why an action does nothing just now. */
export const obstacleTo = (store: Store, action: Action) =>
  (action.needs && store.client.obstacle(action.needs)) ?? action.obstacle?.(store);

/** Runs an action or says why not, whether a key, the palette or the mouse has asked for it. */
export function runAction(store: Store, action: Action): void {
  const obstacle = obstacleTo(store, action);
  if (obstacle) {
    store.messages.say(obstacle);
    return;
  }
  noteLooking(store, action.name);
  action.run(store);
}
