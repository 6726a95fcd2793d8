export type ErrorCode =
  | 'usage'
  | 'invalid-params'
  | 'invalid-name'
  | 'invalid-config'
  | 'unknown-method'
  | 'forbidden'
  | 'unavailable'
  | 'not-found'
  | 'ambiguous'
  | 'taken'
  | 'locked'
  | 'limit'
  | 'refused'
  | 'broken-worktree'
  | 'not-a-repository'
  | 'bad-ref'
  | 'no-commits'
  | 'git-unusable'
  | 'git-failed'
  | 'no-forge'
  | 'signed-out'
  | 'rate-limited'
  | 'forge-unreachable'
  | 'forge-refused'
  | 'script-failed'
  | 'untrusted'
  | 'agent-unusable'
  | 'snapshot-failed'
  | 'not-lossless'
  | 'uncommitted'
  | 'registry-damaged'
  | 'newer-format'
  | 'interrupted'
  | 'system'
  | 'internal';

export type ErrorReport = { code: ErrorCode; message: string; hint?: string };

export class CoppiceError extends Error {
  override readonly name = 'CoppiceError';
  readonly code: ErrorCode;
  readonly hint: string | undefined;
  /** What the call did answer, which a command prints beside the error. */
  readonly result: object | undefined;

  constructor(code: ErrorCode, message: string, hint?: string, result?: object) {
    super(message);
    this.result = result;
    this.code = code;
    this.hint = hint;
  }
}

/** Whatever was thrown, in the shape that every front end shows. */
export function describeError(error: unknown): ErrorReport {
  if (error instanceof CoppiceError) {
    return { code: error.code, message: error.message, ...(error.hint && { hint: error.hint }) };
  }
  const message = messageOf(error);
  if (isAbort(error)) return { code: 'interrupted', message };
  if (hasCode(error, 'ENOSPC', 'EDQUOT')) {
    return { code: 'system', message, hint: 'Free some disk space, then try again.' };
  }
  return { code: error instanceof Error && 'syscall' in error ? 'system' : 'internal', message };
}

const isAbort = (error: unknown) => error instanceof Error && error.name === 'AbortError';

export function messageOf(error: unknown): string {
  if (isAbort(error)) return 'Interrupted.';
  return error instanceof Error ? error.message : String(error);
}

/** Matches our own codes and Node's, such as ENOENT. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}
