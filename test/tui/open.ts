import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { createElement } from 'react';
import { expect } from 'vitest';
import { embeddedClient } from '../../source/api/embedded.ts';
import { DEFAULT_CONFIG } from '../../source/store/config.ts';
import { layoutOf } from '../../source/store/layout.ts';
import { App } from '../../source/tui/app.tsx';
import { createStore } from '../../source/tui/create-store.ts';
import { followChanges } from '../../source/tui/store/follow-changes.ts';

export const [ENTER, ESC, TAB, BACK_TAB, DOWN] = ['\r', '\x1b', '\t', '\x1b[Z', '\x1b[B'];

/** The UI in this process. Unless given a client it has a service of its own, so `world.call` is another process to it. */
export async function open(
  world,
  { client = uiClient(world), width = 80, height = 24, cwd = world.repo, config = {} } = {},
) {
  const terminal = {
    size: { width, height },
    copied: [],
    hasQuit: false,
    copy: (text) => terminal.copied.push(text),
    notified: [],
    notify: (news) => terminal.notified.push(news),
    setTitle(title) {
      terminal.title = title;
    },
    refresh() {},
    quit() {
      terminal.hasQuit = true;
    },
  };
  const store = createStore(client, { ...world.host, cwd }, terminal, {
    config: { ...DEFAULT_CONFIG, ...config },
    layout: layoutOf(world.state),
  });
  await followChanges(store);
  const ink = render(createElement(App, { store }));
  Object.defineProperty(ink.stdout, 'columns', { value: width });
  store.redraw.now();
  world.defer(() => {
    store.close();
    ink.unmount();
  });
  const text = () => stripVTControlCharacters(ink.lastFrame());
  return {
    store,
    client,
    terminal,
    ink,
    text,
    press: (...keys) => ink.stdin.write(keys.join('')),
    sees: (wanted) => expect.poll(text).toMatch(wanted),
    lacks: (unwanted) => expect.poll(text).not.toMatch(unwanted),
  };
}

export function uiClient(world) {
  const client = embeddedClient(world.service(), { asUi: true });
  world.defer(() => client.close());
  return client;
}

/** A worktree with one commit that writes `file`. */
export async function withCommit(world, name, file = `${name}.txt`) {
  const worktree = await world.create(name);
  world.sh(`echo ${name} >${file}; git add -A; git commit -qm "Add ${name}"`, worktree.path);
  return worktree;
}

/** A prompt for the shell agent that goes on until `release`. */
export const HOLD = 'until [ -e "$ROOT/go" ]; do sleep 0.05; done';
export const release = (world) => world.sh('touch "$ROOT/go"');
