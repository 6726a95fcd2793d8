import type { Screen } from '../screens/screen.ts';
import type { Action } from './action.ts';
import { everywhere } from './everywhere.ts';
import { MOVING } from './moving.ts';

export type Section = { title: string; actions: Action[] };

/** Every action outside a dialog, with its keys. Key presses, the footer, the help and docs/keys.md follow it. */
export class Keymap {
  readonly screens: readonly Screen[];
  readonly sections: readonly Section[];

  constructor(screens: readonly Screen[]) {
    this.screens = screens;
    this.sections = [
      ...screens,
      { title: 'Moving', actions: MOVING },
      { title: 'Everywhere', actions: everywhere(screens) },
    ];
  }

  /** A screen's own section, then those that all share. Its own action replaces a shared one of the same name. */
  sectionsOn(screen: string): Section[] {
    const own = this.sections.filter(({ title }) => title === screen);
    const names = new Set(own.flatMap(({ actions }) => actions.map(({ name }) => name)));
    const shared = this.sections
      .filter(({ title }) => title === 'Moving' || title === 'Everywhere')
      .map(({ title, actions }) => ({ title, actions: actions.filter(({ name }) => !names.has(name)) }));
    return [...own, ...shared];
  }

  actionsOn(screen: string): Action[] {
    return this.sectionsOn(screen).flatMap(({ actions }) => actions);
  }

  /** The key to name in a hint. */
  keyOf(name: string): string {
    const action = this.sections.flatMap(({ actions }) => actions).find((each) => each.name === name);
    return action?.keys[0] ?? `:${name}`;
  }

  actionFor(screen: string, key: string): Action | undefined {
    return this.actionsOn(screen).find(({ keys }) => keys.includes(key));
  }
}
