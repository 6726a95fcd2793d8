import { basename } from 'node:path';
import { hasCode } from '../model/errors.ts';
import type { ChatEvent } from '../model/events.ts';
import type { SessionRow } from '../model/session.ts';
import { isNested } from '../model/terminal/nesting.ts';
import { AGENT_TERMINAL } from '../model/terminal/terminal.ts';
import { printable } from '../model/text.ts';
import { whileAnswering } from './ask.ts';
import { attachHere, sizeHere } from './attach.ts';
import { type Handler, type Invocation, usageError } from './command.ts';
import { creationOf } from './session-arguments.ts';
import { describeState, exitCodeOf } from './turns.ts';

export const startTask: Handler = async (invocation) => {
  const {
    args: [prompt],
    flags,
    call,
    connect,
    notify,
  } = invocation;
  if (flags.embedded && flags.detach)
    throw usageError(
      'With --embedded a headless turn would end with this command, so it cannot --detach.',
      'new',
    );
  const client = await connect();
  // An older gateway has no terminals.
  const wantsTerminal = !flags.headless && !client.obstacle('sessions.open');
  const params = {
    ...creationOf(invocation),
    message: prompt,
    ...(wantsTerminal && { mode: 'terminal' as const, ...sizeHere() }),
  };
  // The agent may speak before the answer that names its run has been read.
  const early: ChatEvent[] = [];
  let hear = (chat: ChatEvent): void => void early.push(chat);
  client.subscribe(({ event, payload }) => event === 'chat' && hear(payload));

  const { key, runId, worktree, mode = 'headless' } = await call('sessions.create', params);
  const json = { key, mode, worktree };
  const name = worktree ? basename(worktree.path) : key;
  const started = `Started ${name}${worktree ? ` in ${worktree.path}` : ''}`;
  if (mode === 'terminal') {
    if (flags.detach || !invocation.isAtTerminal() || !process.stdout.isTTY || isNested(invocation.host.env))
      return { json, text: () => printable(`${started}\n"coppice attach ${name}" shows it.`) };
    notify({ kind: 'info', text: started });
    await client.close();
    return attachHere(invocation, { id: key, terminal: AGENT_TERMINAL }, name);
  }
  const goesOn = `"coppice" shows it, and "coppice wait ${name}" waits for it.`;
  if (!runId)
    return {
      json,
      text: () => printable(`${started}\n"coppice session send ${name} PROMPT" puts it to work.`),
    };
  if (!flags.embedded && (flags.detach || !invocation.isAtTerminal()))
    return { json, text: () => printable(`${started}\n${goesOn}`) };

  notify({ kind: 'info', text: flags.embedded ? started : `${started}\nCtrl-C leaves it working.` });
  hear = (chat) => {
    if (chat.runId === runId && chat.state === 'delta') notify({ kind: 'output', text: chat.deltaText });
  };
  early.forEach(hear);
  const row = await follow(invocation, key);
  if (!row) return { json, text: () => printable(`${name} works on. ${goesOn}`) };
  // The reason has just been shown, as the transcript's last line.
  return { json, text: () => describeState({ ...row, reason: undefined }), exitCode: exitCodeOf(row) };
};

/** Returns nothing if the person left before the turn ended. */
async function follow(invocation: Invocation, key: string): Promise<SessionRow | undefined> {
  const { call, flags } = invocation;
  const wait = () =>
    call('sessions.wait', { key, untilEnded: true, watching: invocation.isAtTerminal() || undefined });
  try {
    if (!invocation.isAtTerminal()) return await wait();
    const row = await whileAnswering(invocation, (other) => other.key === key, wait);
    await call('sessions.seen', { key });
    return row;
  } catch (error) {
    if (hasCode(error, 'interrupted') && !flags.embedded) return undefined;
    throw error;
  }
}
