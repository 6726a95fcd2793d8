import type { Screen } from '../screens/screen.ts';
import type { Action } from './action.ts';
import { everywhere } from './everywhere.ts';
import { MOVING } from './moving.ts';

export type Section = { title: string; actions: Action[] };

/** Every action outside a dialog, with its keys. Key presses, hints, the help and docs/keys.md follow it. */
export class Keymap {
  readonly screens: readonly Screen[];
  readonly sections: readonly Section[];
  readonly actions: readonly Action[];

  /** `bound` has the keys that replace an action's own, by its name. */
  constructor(screens: readonly Screen[], bound: ReadonlyMap<string, string[]> = new Map()) {
    const rebound = (action: Action) => ({ ...action, keys: bound.get(action.name) ?? action.keys });
    this.screens = screens;
    this.sections = [
      ...screens,
      { title: 'Moving', actions: MOVING },
      { title: 'Everywhere', actions: everywhere(screens) },
    ].map(({ title, actions }) => ({ title, actions: actions.map(rebound) }));
    this.actions = this.sections.flatMap(({ actions }) => actions);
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

  keysOf(name: string): string[] {
    return this.actions.find((action) => action.name === name)?.keys ?? [];
  }

  /** The key to name in a hint. An action with none is reached through the palette. */
  keyOf(name: string): string {
    return this.keysOf(name)[0] ?? `${this.keysOf('palette')[0] ?? ''}${name}`;
  }

  actionFor(screen: string, key: string): Action | undefined {
    return this.actionsOn(screen).find(({ keys }) => keys.includes(key));
  }
}
