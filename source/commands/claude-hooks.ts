import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import { isLive } from '../model/entry.ts';
import { CoppiceError, hasCode, messageOf } from '../model/errors.ts';
import { slug } from '../model/names.ts';
import { validate } from '../model/validate.ts';
import { realPath } from '../system/files.ts';
import { absolute } from './arguments.ts';
import { type Handler, usageError } from './command.ts';

const MAX_INPUT_BYTES = 1024 * 1024;
/** Longer than a setup script may take by default. */
const TIMEOUT_SECONDS = 660;

/** Claude takes all of stdout for the path. */
export const create: Handler = async ({ call }) => {
  const input = await readInput('claude-create', z.object({ cwd: z.string(), name: z.optional(z.string()) }));
  const repoRoot = absolute(input.cwd);
  const name = input.name ? worktreeName(input.name) : undefined;
  const record = await call('worktrees.create', { repoRoot, name }).catch(async (error) => {
    // An earlier removal kept the branch for its commits, so asking for that name means going on with them.
    const earlier = hasCode(error, 'taken') ? (await call('worktrees.list', { repoRoot })).worktrees : [];
    const removed = earlier.find((worktree) => worktree.name === name);
    if (!removed || isLive(removed)) throw error;
    return call('worktrees.restore', { id: removed.id });
  });
  return { json: record, text: () => record.path };
};

export const remove: Handler = async ({ call, notify }) => {
  const input = await readInput('claude-remove', z.object({ worktree_path: z.string() }));
  const path = realPath(absolute(input.worktree_path));
  const known = (await call('worktrees.list', {})).worktrees.filter((record) => record.path === path);
  if (known.length === 0)
    throw new CoppiceError('not-found', `${path} is not a Coppice worktree, and has been left as it is.`);
  const live = known.find(isLive);
  // Claude also removes worktrees of its own accord, so committed work keeps its branch.
  const json = live
    ? await call('worktrees.remove', { id: live.id, automatic: true, details: true })
    : { removed: false };
  if (json.snapshotError)
    throw new CoppiceError(
      'snapshot-failed',
      `${path} was not removed, because its snapshot failed: ${json.snapshotError}`,
    );
  if (live)
    notify({ kind: 'info', text: `"coppice restore ${live.id.slice(0, 8)}" brings ${live.name} back.` });
  return { json, text: () => '' };
};

export const settings: Handler = async () => {
  const running = (name: string) => [
    { hooks: [{ type: 'command', command: `coppice hook ${name}`, timeout: TIMEOUT_SECONDS }] },
  ];
  const json = {
    hooks: { WorktreeCreate: running('claude-create'), WorktreeRemove: running('claude-remove') },
  };
  return { json, text: () => JSON.stringify(json, null, 2) };
};

/** A digest keeps names apart when more than their case and punctuation is lost. */
function worktreeName(typed: string): string {
  const name = slug(typed, 64);
  if (name && typed.length <= 64 && /^[ -~]*$/.test(typed)) return name;
  return `${slug(typed, 55) || 'claude'}-${createHash('sha256').update(typed).digest('hex').slice(0, 8)}`;
}

async function readInput<Schema extends z.ZodMiniType>(
  hook: string,
  schema: Schema,
): Promise<z.output<Schema>> {
  if (process.stdin.isTTY)
    throw usageError('This is for Claude Code to run, with JSON on stdin.', `hook ${hook}`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw new CoppiceError('limit', "The hook's input is over 1 MiB.");
    chunks.push(chunk);
  }
  let input: unknown;
  try {
    input = JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch (error) {
    throw new CoppiceError('invalid-params', `The hook's input is not JSON: ${messageOf(error)}`);
  }
  return validate(schema, input, 'invalid-params', "The hook's input");
}
