import * as z from 'zod/mini';
import { CoppiceError } from '../model/errors.ts';
import { printableOutput } from '../model/text.ts';
import type { Finished } from '../system/process.ts';
import type { Program } from './program.ts';

export type Reply = { status: number; headers: Map<string, string>; body: string };

const GH_SIGNED_OUT = 4;

export class RateLimit extends CoppiceError {
  /** How long the forge asks us to wait, or 0 if it does not say. */
  readonly waitMs: number;

  constructor({ host }: Program, { headers }: Reply) {
    super('rate-limited', `${host} is limiting requests.`, 'Wait a few minutes, then try again.');
    const header = (name: string) => Number(headers.get(name) ?? headers.get(`x-${name}`));
    // The forge's clock against itself, since ours may be wrong.
    const untilReset = header('ratelimit-reset') * 1000 - Date.parse(headers.get('date') ?? '');
    this.waitMs = header('retry-after') * 1000 || (header('ratelimit-remaining') === 0 && untilReset) || 0;
  }
}

/** The program ended with no reply from the forge. */
export function noReply(program: Program, { code, stderr }: Finished): CoppiceError {
  const { name, host } = program;
  // glab has no exit code for it.
  if (name === 'gh' ? code === GH_SIGNED_OUT : /\bUnauthenticated\b/.test(stderr)) return signedOut(program);
  return new CoppiceError(
    'forge-unreachable',
    `${name} could not reach ${host}. It said: ${brief(stderr)}`,
    `Check the network and "${name} auth status", then try again.`,
  );
}

export function badReply(program: Program, reply: Reply): CoppiceError {
  const { name, host } = program;
  const { status, headers, body } = reply;
  const isSpent = headers.has('retry-after') || headers.get('x-ratelimit-remaining') === '0';
  // GitHub's secondary limit may come with no header.
  if (status === 429 || (status === 403 && (isSpent || /secondary rate limit/i.test(body))))
    return new RateLimit(program, reply);
  if (status === 401) return signedOut(program);
  if (status >= 500)
    return new CoppiceError(
      'forge-unreachable',
      `${host} is not working (HTTP ${status}).`,
      'Try again later.',
    );
  const hint =
    status === 403 || status === 404
      ? `See whether the account in "${name} auth status" has access.`
      : undefined;
  return new CoppiceError('forge-refused', `${host} refused (HTTP ${status}): ${reasonIn(body)}`, hint);
}

export function unreadable({ name, host }: Program): CoppiceError {
  return new CoppiceError(
    'forge-unreachable',
    `The answer from ${host} is not what its API describes.`,
    `A proxy or a sign-in page may be in the way. Check "${name} auth status".`,
  );
}

export function noSuchProject({ name, host }: Program, path: string): CoppiceError {
  return new CoppiceError(
    'forge-refused',
    `${host} has no repository ${path} that this account can see.`,
    `Check the remote's URL, and the account in "${name} auth status".`,
  );
}

function signedOut({ name, host }: Program): CoppiceError {
  return new CoppiceError(
    'signed-out',
    `${name} is not signed in to ${host}.`,
    `Run "${name} auth login --hostname ${host}".`,
  );
}

const complaint = z.object({
  message: z.optional(z.unknown()),
  error: z.optional(z.string()),
  errors: z.optional(
    z.array(z.partial(z.object({ message: z.string(), field: z.string(), code: z.string() }))),
  ),
});

export function reasonIn(body: string): string {
  const { message, error, errors = [] } = complaint.safeParse(parseJson(body)).data ?? {};
  const reasons = [message ?? error ?? [], errors.map((one) => one.message ?? `${one.field} is ${one.code}`)];
  const texts = reasons
    .flat()
    .map((reason) => (typeof reason === 'string' ? reason : JSON.stringify(reason)));
  return brief(texts.join('; ')) || 'it gave no reason.';
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Someone else's words as one short sentence. */
export function brief(text: string): string {
  const line = printableOutput(text.slice(0, 4000)).replace(/\s+/g, ' ').slice(0, 400).trim();
  return /(^|[.!?])$/.test(line) ? line : `${line}.`;
}
