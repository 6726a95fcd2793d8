import { count } from '../../model/text.ts';
import { confirm } from '../dialogs/confirm.ts';
import { paragraph } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';

const TITLE = 'Quit?';

/** Asks first if quitting would stop or lose something. Asking twice is a yes. */
export function quit(ui: Ui): void {
  const { current } = ui.dialogs;
  const text = consequences(ui).join('\n');
  if (!text || current?.title === TITLE) {
    ui.terminal.quit();
    return;
  }
  // A form comes back if the answer is no.
  if (current?.type) ui.dialogs.queue(current);
  ui.dialogs.open(
    confirm(ui, {
      title: TITLE,
      body: (width) => paragraph(text, width),
      verb: 'quit',
      onYes: () => ui.terminal.quit(),
    }),
  );
}

export const isAskingToQuit = ({ dialogs }: Ui) => dialogs.current?.title === TITLE;

export function consequences({ client, jobs, lists, dialogs }: Ui): string[] {
  const suggestions = client.connection.mode === 'embedded' ? lists.suggestions.length : 0;
  return [
    client.ownTurns > 0 &&
      `Quitting stops ${count(client.ownTurns, 'running agent')}; the work so far is kept.\nAgents outlive the UI when a gateway runs them: coppice gateway --detach`,
    suggestions > 0 && `Quitting drops ${count(suggestions, 'suggested task')}.`,
    dialogs.current?.hasUnsentText && 'What you have typed has not been sent.',
    ...jobs.running.map(({ label }) => `Under way: ${label}.`),
  ].filter((line) => typeof line === 'string');
}
