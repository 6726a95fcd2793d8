import type { MethodName } from '../../api/methods.ts';
import type { Store } from '../store/store.ts';

/** Something that the user can do outside a dialog. */
export type Action = {
  /** It identifies the action, whatever its keys are. Screens that do the same thing use the same name. */
  name: string;
  keys: string[];
  /** Its word in the footer. One without is only in the help. */
  label?: string;
  /** Its word in a footer that is too narrow for the main keys. An empty one leaves it out. */
  shortLabel?: string;
  help: string;
  needs?: MethodName;
  /** Why it does nothing just now, apart from `needs`. */
  obstacle?(store: Store): string | undefined;
  run(store: Store): unknown;
};
