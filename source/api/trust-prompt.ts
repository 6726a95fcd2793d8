import { CoppiceError } from '../model/errors.ts';
import type { TrustQuestion } from '../model/trust.ts';
import type { Client } from './client.ts';

/** Resolves to whether the person agrees. It rejects if they call the whole thing off. */
export type AskTrust = (question: TrustQuestion, signal?: AbortSignal) => Promise<boolean>;

/** A call that stops at a script which nobody has agreed to asks, and is then made again. */
export function askingForTrust(call: Client['call'], ask: AskTrust): Client['call'] {
  return async (name, params, options) => {
    for (;;) {
      try {
        return await call(name, params, options);
      } catch (error) {
        const question = questionIn(error);
        if (!question) throw error;
        options?.onNotice?.({ kind: 'progress', text: 'Waiting for your answer' });
        const decline = !(await ask(question, options?.signal));
        await call('scripts.trust', { ...versionsOf(question), decline });
      }
    }
  };
}

export function versionsOf({ repoRoot, items }: TrustQuestion) {
  return { repoRoot, items: items.map(({ name, digest }) => ({ name, digest })) };
}

function questionIn(error: unknown): TrustQuestion | undefined {
  if (!(error instanceof CoppiceError) || error.code !== 'untrusted') return undefined;
  return (error.result as { question?: TrustQuestion } | undefined)?.question;
}
