import { describeError } from '../../model/errors.ts';

/** An error's message, with its next step. */
export function explain(error: unknown): string {
  const { message, hint } = describeError(error);
  return hint ? `${message}${message.includes('\n') ? '\n' : ' '}${hint}` : message;
}
