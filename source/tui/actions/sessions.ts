import { CoppiceError } from '../../model/errors.ts';
import type { PermissionRequest, SessionRow } from '../../model/session.ts';
import { closing, confirm } from '../dialogs/confirm.ts';
import { TextField } from '../dialogs/fields.ts';
import { Form } from '../dialogs/form.ts';
import { isBusy, sessionName } from '../state/rows.ts';
import { accent, faint } from '../text/line.ts';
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

export function askForPermission(
  ui: Ui,
  session: SessionRow,
  { id: requestId, title, options }: PermissionRequest,
): void {
  const offered = options.slice(0, 9).map((option, index) => ({ ...option, key: String(index + 1) }));
  const answer = (optionId: string) =>
    ui.work('Answering', async (callOptions) => {
      await ui.client.call('sessions.answer', { requestId, optionId }, callOptions);
      return undefined;
    });
  ui.dialogs.open({
    title: `${session.agentId} asks for permission in ${sessionName(session)}`,
    body: (width) => wrap(title, width - 2).map((row) => [faint('│ '), row]),
    // The kind comes first, because the agent may call an option anything.
    foot: () =>
      offered.map(({ key, kind, name }) => [accent(key), ` ${kind.replace('_', ' ')}`, faint(`: ${name}`)]),
    choices: () =>
      offered.map(({ key, kind, id }) => ({
        keys: [key],
        label: kind.replace('_', ' '),
        run: closing(ui, () => answer(id)),
      })),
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
