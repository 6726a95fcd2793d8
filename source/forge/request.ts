import * as z from 'zod/mini';
import { CoppiceError } from '../model/errors.ts';
import { badReply, noReply, parseJson, RateLimit, type Reply, reasonIn, unreadable } from './failure.ts';
import { type Program, run } from './program.ts';

// "gh api" and "glab api" take the same options. With --include they print the status and the headers, so
// that a failure is told by its code. All text goes in on stdin, as JSON.

type Request = { method?: 'GET' | 'POST' | 'PUT'; body?: object; flags?: string[] };

/** Of a longer reply, such as a huge log, the middle is dropped. */
const KEPT_BYTES = 8 * 1024 * 1024;

export async function request(
  program: Program,
  path: string,
  { method = 'GET', body, flags = [] }: Request = {},
): Promise<Reply> {
  const sending = body ? ['--header', 'Content-Type: application/json', '--input', '-'] : [];
  const args = [
    'api',
    '--hostname',
    program.host,
    '--include',
    '--method',
    method,
    ...sending,
    ...flags,
    path,
  ];
  const chunks: Buffer[] = [];
  let size = 0;
  const onStdout = (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    while (size > KEPT_BYTES) size -= chunks.splice(Math.floor(chunks.length / 2), 1)[0]?.length ?? size;
  };
  const finished = await run(program, args, { input: body && JSON.stringify(body), onStdout });
  const reply = parseReply(Buffer.concat(chunks).toString());
  if (!reply) throw noReply(program, finished);
  if (reply.status >= 300) throw badReply(program, reply);
  return reply;
}

export async function rest<Schema extends z.ZodMiniType>(
  program: Program,
  path: string,
  schema: Schema,
  options?: Request,
) {
  return shaped(program, schema, parseJson((await request(program, path, options)).body));
}

const envelope = z.object({
  data: z.optional(z.unknown()),
  errors: z.optional(z.array(z.object({ type: z.optional(z.string()) }))),
});

export async function graphql<Schema extends z.ZodMiniType>(
  program: Program,
  query: string,
  variables: object,
  schema: Schema,
) {
  const reply = await request(program, 'graphql', { method: 'POST', body: { query, variables } });
  const { data, errors = [] } = shaped(program, envelope, parseJson(reply.body));
  if (errors.some(({ type }) => type?.startsWith('RATE_LIMIT'))) throw new RateLimit(program, reply);
  // What was not found is null in the data. Any other error may have left a gap that would read as "none".
  if (errors.some(({ type }) => type !== 'NOT_FOUND')) {
    const hint = `See whether the account in "${program.name} auth status" has access.`;
    throw new CoppiceError('forge-refused', `${program.host} refused: ${reasonIn(reply.body)}`, hint);
  }
  return shaped(program, schema, data);
}

export function shaped<Schema extends z.ZodMiniType>(program: Program, schema: Schema, value: unknown) {
  const parsed = z.safeParse(schema, value);
  if (!parsed.success) throw unreadable(program);
  return parsed.data;
}

function parseReply(output: string): Reply | undefined {
  const [head, status, lines = ''] = /^HTTP\/\S+ (\d{3}).*\r?\n((?:.+\r?\n)*)\r?\n/.exec(output) ?? [];
  if (!head) return undefined;
  const pairs = [...lines.matchAll(/^([\w-]+): (.*)/gm)];
  const headers = new Map(pairs.map(([, name = '', value = '']) => [name.toLowerCase(), value]));
  return { status: Number(status), headers, body: output.slice(head.length) };
}

/** GraphQL's list, any of whose items may be null. */
export const nodesOf = <Item extends z.ZodMiniType>(item: Item) =>
  z.pipe(
    z.nullish(z.array(z.nullable(item))),
    z.transform((items) => (items ?? []).filter((one) => one !== null)),
  );

export const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.nullable(z.string()) });

/** It becomes an argument of git. */
export const commitId = z.string().check(z.regex(/^[0-9a-f]{40,64}$/));

/** A log that has expired, or is not ours to read, must not hold back the rest. */
export function withoutLog(error: unknown): string {
  if (!(error instanceof CoppiceError) || error instanceof RateLimit) throw error;
  return `(The log could not be read. ${error.message})`;
}
