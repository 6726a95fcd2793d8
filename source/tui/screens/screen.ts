import type { ComponentType } from 'react';
import type { SessionRow } from '../../model/session.ts';
import type { Action } from '../keymap/action.ts';
import type { Store } from '../store/store.ts';
import type { Size } from '../terminal/terminal.ts';

/** How many rows to move, given how many make a page. */
export type Distance = (page: number) => number;

export type Screen = {
  title: string;
  Component: ComponentType<Size>;
  actions: Action[];
  /** It has no number in the header, and is reached by an action that calls `view.show`. */
  isUnlisted?: boolean;
  /** Without these, the keys that move scroll the detail. */
  move?(store: Store, distance: Distance): unknown;
  moveSideways?(store: Store, direction: 1 | -1): void;
  /** The session whose output the detail is about. */
  selectedSession?(store: Store): SessionRow | undefined;
};

/** The screens that have a tab in the header. */
export const tabbed = (screens: readonly Screen[]) => screens.filter(({ isUnlisted }) => !isUnlisted);

export const showActionName = (title: string) => `show-${title.toLowerCase()}`;

export function currentScreen({ keymap, view }: Store): Screen {
  const screen = keymap.screens.find(({ title }) => title === view.screen);
  if (!screen) throw new Error(`No screen is called ${view.screen}.`);
  return screen;
}
