import chalk from 'chalk';
import { render } from 'ink';
import type { Client } from '../api/client.ts';
import type { WorktreeRecord } from '../model/worktree.ts';
import { loadConfig } from '../store/config.ts';
import { openStateFolder } from '../store/layout.ts';
import { App } from './app.tsx';
import { createStore } from './create-store.ts';
import { openReview } from './screens/review/load.ts';
import { followChanges } from './store/follow-changes.ts';
import type { Host } from './store/store.ts';
import { Tty } from './terminal/tty.ts';

/** Shows the UI on this process's terminal until the user quits, a signal comes or something is thrown. */
export async function runUi(client: Client, host: Host, reviewing?: WorktreeRecord): Promise<void> {
  // The selection and the caret need styles even where chalk would turn them off, as it does under CI=true.
  chalk.level ||= 1;
  const layout = openStateFolder(host.env, host.home);
  const config = await loadConfig(layout.config);
  const tty = new Tty(host.env, config.ui);
  const store = createStore(client, host, tty, { config, layout });
  let ink: ReturnType<typeof render> | undefined;
  try {
    await followChanges(store);
    if (reviewing) void openReview(store, reviewing);
    tty.open(store.redraw.now);
    // In debug mode Ink hands over each whole frame at once, even when CI is set, and never moves the cursor.
    ink = render(<App store={store} />, {
      stdout: tty.frames,
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
    });
    await Promise.race([tty.ended, ink.waitUntilExit()]);
  } finally {
    store.close();
    await tty.close();
    ink?.unmount();
  }
}
