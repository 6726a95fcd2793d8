import { CoppiceError } from '../../model/errors.ts';
import type { SessionRow } from '../../model/session.ts';
import { closing, confirm } from '../dialogs/confirm.ts';
import { TextField } from '../dialogs/fields.ts';
import { Form } from '../dialogs/form.ts';
import { isBusy, sessionName } from '../state/rows.ts';
import { accent, chosen, faint } from '../text/line.ts';
import { paragraph, wrap } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';

export function askForReply(ui: Ui, session: SessionRow): void {
  const reply = new TextField('Message', { placeholder: 'ctrl-j starts a new line', multiline: true });
  ui.dialogs.open(
    new Form(ui, {
      title: `Reply to ${sessionName(session)}`,
      isDocked: true,
      fields: [reply],
      verb: 'send',
      check() {
        if (!reply.value) throw new CoppiceError('usage', 'Write a message first.');
        return 'Sending';
      },
      async send(options) {
        const wasBusy = ui.lists.sessions.some((row) => row.key === session.key && isBusy(row));
        await ui.client.call('sessions.send', { key: session.key, message: reply.value }, options);
        return wasBusy ? 'Your message waits for the running turn to end.' : undefined;
      },
    }),
  );
}

const KIND_KEYS = { allow_once: 'a', allow_always: 'A', reject_once: 'x', reject_always: 'X' };
const MOST_OPTIONS = 6;

export const obstacleToAnswer = (session: SessionRow | undefined) =>
  session?.permission ? undefined : 'It is not asking for permission.';

/** Allowing takes two keys, and neither is a digit, which may have been meant for a screen. */
export function askForPermission(ui: Ui, session: SessionRow | undefined): void {
  if (!session?.permission) return;
  const { id: requestId, title, options } = session.permission;
  const ofKind = (kind: string) => options.find((option) => option.kind === kind);
  let selected = ofKind('reject_once') ?? ofKind('reject_always');
  const select = (option = selected) => {
    selected = option;
  };
  const position = () => (selected ? options.indexOf(selected) : -1);
  const step = (by: number) => () => select(options.at((position() + by) % options.length));
  const answer = () =>
    ui.work('Answering', async (callOptions) => {
      await ui.client.call('sessions.answer', { requestId, optionId: selected?.id ?? '' }, callOptions);
      return undefined;
    });
  ui.dialogs.openGuarded({
    title: `${session.agentId} asks for permission in ${sessionName(session)}`,
    body: (width) => wrap(title, width - 2).map((row) => [faint('│ '), row]),
    // The kind comes first, because the agent may call an option anything.
    foot: () =>
      options
        .slice(Math.max(0, position() + 1 - MOST_OPTIONS))
        .slice(0, MOST_OPTIONS)
        .map((option) => {
          const key = ofKind(option.kind) === option ? KIND_KEYS[option.kind] : ' ';
          const kind = option.kind.replace('_', ' ');
          return option === selected
            ? chosen(`❯ ${key} ${kind}: ${option.name} `)
            : [accent(`  ${key}`), ` ${kind}`, faint(`: ${option.name}`)];
        }),
    choices: () => [
      ...Object.entries(KIND_KEYS).map(([kind, key]) => ({
        keys: [key],
        label: '',
        run: () => select(ofKind(kind)),
      })),
      { keys: ['tab', 'right'], label: 'select', run: step(1) },
      { keys: ['shift-tab', 'left'], label: '', run: step(-1) },
      {
        keys: ['enter'],
        label: 'confirm',
        obstacle: selected ? undefined : 'Select an answer first.',
        run: closing(ui, answer),
      },
      { keys: ['esc'], label: 'later', run: () => ui.dialogs.close() },
    ],
    isObsolete: () => !ui.lists.sessions.some(({ permission }) => permission?.id === requestId),
  });
}

export function askToStop(ui: Ui, key: string, name: string): void {
  const stop = () =>
    ui.work(`Stopping ${name}`, async (options) => {
      const { stopped } = await ui.client.call('sessions.stop', { key }, options);
      return stopped ? `Stopped ${name}; its work is kept.` : `${name} had finished already.`;
    });
  const body = (width: number) =>
    paragraph('The agent and all that it has started are ended. Its work so far is kept.', width);
  ui.dialogs.open(confirm(ui, { title: `Stop ${name}?`, body, verb: 'stop', onYes: stop }));
}

export function askToDeleteSession(ui: Ui, session: SessionRow): void {
  const name = sessionName(session);
  const remove = () =>
    ui.work(`Deleting ${name}`, async (options) => {
      await ui.client.call('sessions.delete', { key: session.key }, options);
      return `Deleted ${name}.`;
    });
  const body = (width: number) =>
    paragraph(
      `${isBusy(session) ? 'Its agent is at work, and will be stopped. ' : ''}Its transcript goes for good. Its worktree is removed only if it holds no work of its own.`,
      width,
    );
  ui.dialogs.open(confirm(ui, { title: `Delete the session ${name}?`, body, verb: 'delete', onYes: remove }));
}
