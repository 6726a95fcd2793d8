import { count } from '../../model/text.ts';
import { confirm } from '../dialogs/confirm.ts';
import { paragraph } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';

const TITLE = 'Quit?';

/** Asks first if quitting would stop something. Asking twice is a yes. */
export function quit(ui: Ui): void {
  const turns = ui.client.ownTurns;
  const jobs = ui.jobs.running.map(({ label }) => `Under way: ${label}.`);
  if ((turns === 0 && jobs.length === 0) || ui.dialogs.current?.title === TITLE) {
    ui.terminal.quit();
    return;
  }
  const stopping = `Quitting stops ${count(turns, 'running agent')}; the work so far is kept.\nAgents outlive the UI when a gateway runs them: coppice gateway --detach`;
  const text = [...(turns > 0 ? [stopping] : []), ...jobs].join('\n');
  ui.dialogs.open(
    confirm(ui, {
      title: TITLE,
      body: (width) => paragraph(text, width),
      verb: 'quit',
      onYes: () => ui.terminal.quit(),
    }),
  );
}
