import { render } from 'ink';
import type { Client } from '../api/client.ts';
import { App } from './app.tsx';
import { Tty } from './terminal/tty.ts';
import { Ui, type UiHost } from './ui.ts';

/** Shows the UI on this process's terminal until the user quits, a signal comes or something is thrown. */
export async function runUi(client: Client, host: UiHost): Promise<void> {
  const tty = new Tty({ colour: !host.env.NO_COLOR });
  const ui = new Ui(client, host, tty);
  let ink: ReturnType<typeof render> | undefined;
  try {
    await ui.start();
    tty.open(() => ui.redraw.now());
    // In debug mode Ink hands over each whole frame at once, even when CI is set, and never moves the cursor.
    ink = render(<App ui={ui} />, {
      stdout: tty.frames,
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
    });
    await Promise.race([tty.ended, ink.waitUntilExit()]);
  } finally {
    ui.stop();
    await tty.close();
    ink?.unmount();
  }
}
