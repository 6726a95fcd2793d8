import { useEffect, useRef, useState } from 'react';
import type { MethodName, Params, Result } from '../../api/methods.ts';
import { messageOf } from '../../model/errors.ts';
import { useClient } from './use-store.ts';

/** Neither is set while the first answer is on its way. */
export type Answer<Value> = { value?: Value; problem?: string };

/** Rows that only scroll past are never asked about. */
const SETTLE_MS = 70;
/** Nothing announces that the cause of a failure has been put right. */
const RETRY_MS = 3000;

/** A method's answer, asked for again whenever `revision` changes. The last one stays until the next is here. */
export function useAnswer<Name extends MethodName>(
  name: Name,
  params: Params<Name>,
  revision: unknown,
): Answer<Result<Name>> {
  const client = useClient();
  const question = JSON.stringify(params);
  const obstacle = client.obstacle(name);
  const [last, setLast] = useState<Answer<Result<Name>> & { question?: string; revision?: unknown }>({});
  const wanted = useRef(revision);
  wanted.current = revision;
  const isFresh = last.question === question && last.revision === revision;

  // A call runs to its end however often the revision changes meanwhile; its answer then starts the next.
  useEffect(() => {
    if ((isFresh && !last.problem) || obstacle) return;
    const leaving = new AbortController();
    const ask = async () => {
      const asked = { question, revision: wanted.current };
      const answer = await client.call(name, JSON.parse(question), { signal: leaving.signal }).then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      );
      if (!leaving.signal.aborted) setLast({ ...asked, ...answer });
    };
    const timer = setTimeout(ask, isFresh ? RETRY_MS : SETTLE_MS);
    return () => {
      clearTimeout(timer);
      leaving.abort();
    };
  }, [client, name, question, obstacle, isFresh, last]);

  return last.question === question ? last : { problem: obstacle };
}
