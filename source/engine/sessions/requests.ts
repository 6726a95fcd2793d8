import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CoppiceError } from '../../model/errors.ts';
import type { PermissionRequest, Session } from '../../model/session.ts';
import { lstat } from '../../system/files.ts';
import type { Context } from '../core/context.ts';
import { nameOf, newsOf, tell } from './attention.ts';
import { noteInterruptions } from './interruptions.ts';
import { isUiOpen } from './ui-inbox.ts';

// A permission request lies in its session's record, so that every process sees it and the first answer wins.

const POLL_MS = 50;

export function openRequest({ state, requests }: Session): PermissionRequest | undefined {
  return state === 'running' ? requests?.find(({ answer }) => answer === undefined) : undefined;
}

/** Resolves to the chosen option, or to nothing once there is nobody to ask or `signal` has ended the wait. */
export async function askPerson(
  context: Context,
  sessionKey: string,
  question: Omit<PermissionRequest, 'id'>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { registry, layout, host } = context;
  const isWorthWaiting = () => !signal.aborted && mayBeAnswered(context);
  if (!isWorthWaiting()) return undefined;
  const id = randomUUID();
  const answerIn = (session?: Session) => session?.requests?.find((request) => request.id === id)?.answer;
  const waiting = await registry.update((change) => {
    const requests = [...(change.get('sessions', sessionKey)?.requests ?? []), { ...question, id }];
    return change.patch('sessions', sessionKey, { requests, updatedAt: host.now() });
  });
  const isShown =
    (context.asking === 'caller' && !context.gone?.aborted) || context.live.watched.has(sessionKey);
  if (waiting && openRequest(waiting)?.id === id && !isShown)
    tell(context, newsOf(waiting, 'waiting', question.title));
  for (let seen = ''; isWorthWaiting(); await sleep(POLL_MS)) {
    const stats = lstat(layout.registry);
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    if (stamp !== seen && answerIn(registry.get('sessions', sessionKey)) !== undefined) break;
    seen = stamp;
  }
  return registry.update((change) => {
    const session = change.get('sessions', sessionKey);
    const others = session?.requests?.filter((request) => request.id !== id);
    change.patch('sessions', sessionKey, { requests: others?.length ? others : undefined });
    return answerIn(session);
  });
}

function mayBeAnswered(context: Context): boolean {
  const { asking, gone } = context;
  if (asking === 'never') return false;
  return asking === 'always' || (asking === 'caller' && !gone?.aborted) || isUiOpen(context);
}

type Answer = { requestId?: string; sessionKey?: string; optionId: string };

/** Answers the request with that id, else the session's oldest. `allow` and `deny` stand for an option. */
export async function answerRequest(context: Context, { requestId, sessionKey, optionId }: Answer) {
  await noteInterruptions(context);
  const asked = context.registry.get('sessions', sessionKey ?? '');
  if (asked?.terminal?.isWaiting)
    throw new CoppiceError(
      'refused',
      `"${nameOf(asked)}" asks in its own terminal, and only a person there can answer.`,
      `"coppice attach ${nameOf(asked)}" takes you there.`,
    );
  return context.registry.update((change) => {
    const isIt = ({ id, answer }: { id: string; answer?: string }) =>
      (requestId ?? id) === id && answer === undefined;
    const session = change.data.sessions.find(
      ({ id, state, requests }) => (sessionKey ?? id) === id && state === 'running' && requests?.some(isIt),
    );
    const request = session?.requests?.find(isIt);
    if (!session || !request)
      throw new CoppiceError(
        'not-found',
        requestId
          ? 'That permission request is no longer open.'
          : 'That session is not waiting for an answer.',
      );
    const answer = chooseOption(request, optionId);
    const requests = session.requests?.map((other) => (other === request ? { ...request, answer } : other));
    change.patch('sessions', session.id, { requests });
    return { key: session.id, title: request.title, optionId: answer };
  });
}

function chooseOption({ options }: PermissionRequest, wanted: string): string {
  const ofKind = (kind: string) => options.filter((option) => option.kind === kind);
  // By kind, so that neither word can be made to mean anything else by an agent's choice of ids.
  const fitting =
    wanted === 'allow'
      ? ofKind('allow_once')
      : wanted === 'deny'
        ? [...ofKind('reject_once'), ...ofKind('reject_always')]
        : options.filter(({ id }) => id === wanted);
  const chosen = fitting.find(({ id }) => id === wanted) ?? fitting[0];
  if (chosen) return chosen.id;
  throw new CoppiceError(
    'invalid-params',
    `"${wanted}" is not one of the request's options.`,
    `They are: ${options.map(({ id }) => id).join(', ')}.`,
  );
}
