import { CoppiceError } from '../errors.ts';

type Environment = Record<string, string | undefined>;

export const TERM_PROGRAM = 'coppice';

export const isNested = (env: Environment): boolean => env.TERM_PROGRAM === TERM_PROGRAM;

/** The outer viewer would take the detach key, and a terminal that showed itself would print for ever. */
export function expectNotNested(env: Environment): void {
  if (!isNested(env)) return;
  throw new CoppiceError(
    'refused',
    "This is one of Coppice's own terminals, so detach from it first.",
    'If it is not, unset TERM_PROGRAM.',
  );
}
