import { setTimeout as sleep } from 'node:timers/promises';
import { useEffect, useState } from 'react';
import type { Client } from '../../api/client.ts';
import type { Result } from '../../api/methods.ts';
import { messageOf } from '../../model/errors.ts';
import type { SessionRow } from '../../model/session.ts';
import { AGENT_TERMINAL } from '../../model/terminal/terminal.ts';
import type { Answer } from './use-answer.ts';
import { useClient } from './use-store.ts';

type ScreenAnswer = Answer<Result<'terminals.screen'>>;

/** Rows that only scroll past are never asked about. */
const SETTLE_MS = 40;
/** However fast an agent draws, its preview costs a few frames a second. */
const FRAME_MS = 200;
const RETRY_MS = 3000;
const STARTING_FRAMES = 10;

/** A live agent's screen, as it changes. While it holds still, so does the UI. */
export function useScreen({ key, isOpen }: SessionRow): ScreenAnswer {
  const client = useClient();
  const obstacle = client.obstacle('terminals.screen');
  const [last, setLast] = useState<ScreenAnswer & { key?: string }>({});
  useEffect(() => {
    if (obstacle) return;
    const leaving = new AbortController();
    // It rejects only on leaving.
    follow(client, key, (answer) => setLast({ key, ...answer }), leaving.signal).catch(() => {});
    return () => leaving.abort();
  }, [client, key, isOpen, obstacle]);
  return last.key === key ? last : { problem: obstacle };
}

async function follow(client: Client, id: string, show: (answer: ScreenAnswer) => void, signal: AbortSignal) {
  let since: number | undefined;
  let shown = '';
  let misses = 0;
  for (let pause = SETTLE_MS; ; ) {
    await sleep(pause, undefined, { signal });
    const answer: ScreenAnswer = await client
      .call('terminals.screen', { id, terminal: AGENT_TERMINAL, styled: true, since }, { signal })
      .then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      );
    signal.throwIfAborted();
    const look = JSON.stringify([answer.problem, answer.value?.styled, answer.value?.ending]);
    // The terminal of an agent that is just starting is not there yet.
    if (answer.problem && !shown && ++misses < STARTING_FRAMES) {
      pause = FRAME_MS;
      continue;
    }
    if (look !== shown) show(answer);
    if (answer.value?.isOpen === false) return;
    [shown, since, pause] = [look, answer.value?.revision, answer.value ? FRAME_MS : RETRY_MS];
  }
}
