import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CoppiceError, describeError, type ErrorReport } from '../../model/errors.ts';
import type { Layout } from '../../store/layout.ts';
import { exists, listFolder, readText, replaceFile, unlessMissing } from '../../system/files.ts';
import { isLocked, tryLock } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';

// A process with a UI attached watches a folder, by which other processes know of that UI and call methods there.
// Whoever deletes a request does the work: that process, or the caller once it has waited in vain.

export type InboxCall = { method: string; params: unknown; trusted: boolean };
type Answer = { result: unknown } | { error: ErrorReport };

const SUFFIX = '-ui';
const REQUEST = '.request';
const PATIENCE_MS = 5000;
const POLL_MS = 25;

const lockOf = (inbox: string) => join(inbox, 'lock');
const answerTo = (request: string) => `${request}.answer`;

/** Serves other processes until the result is called. */
export function openInbox(layout: Layout, serve: (call: InboxCall) => Promise<unknown>): () => void {
  const inbox = layout.scratch(`${process.pid}-${crypto.randomUUID()}${SUFFIX}`);
  const answer = async (request: string) => {
    const text = readText(request);
    if (text === undefined || !take(request)) return;
    const outcome: Answer = await serve(JSON.parse(text)).then(
      (result) => ({ result }),
      (error) => ({ error: describeError(error) }),
    );
    if (exists(inbox)) replaceFile(answerTo(request), JSON.stringify(outcome));
  };
  const look = () => {
    for (const name of listFolder(inbox))
      if (name.endsWith(REQUEST)) answer(join(inbox, name)).catch(() => {});
  };
  let watcher: fs.FSWatcher | undefined;
  let release: (() => void) | undefined;
  const close = () => {
    watcher?.close();
    release?.();
    release = undefined;
    fs.rmSync(inbox, { recursive: true, force: true });
  };
  try {
    release = tryLock(lockOf(inbox));
    watcher = fs.watch(inbox, { persistent: false }, look).on('error', close);
    look();
  } catch {
    // With a full disk or no watches left, other processes go on as if there were no UI.
    close();
  }
  return close;
}

function findInbox(layout: Layout): string | undefined {
  return listFolder(layout.scratch())
    .filter((name) => name.endsWith(SUFFIX))
    .map((name) => layout.scratch(name))
    .find((inbox) => isLocked(lockOf(inbox)));
}

/** Whether a UI that can answer suggestions and permission requests is attached, to this process or another. */
export function isUiOpen({ live, layout }: Context): boolean {
  return live.isAttended || findInbox(layout) !== undefined;
}

/** Calls a method in another process that has a UI. Returns nothing if none has taken the call. */
export async function callUi(
  { layout, signal, trusted }: Context,
  method: string,
  params: unknown,
): Promise<unknown> {
  const inbox = findInbox(layout);
  if (!inbox) return undefined;
  const request = join(inbox, crypto.randomUUID() + REQUEST);
  const deadline = performance.now() + PATIENCE_MS;
  try {
    replaceFile(request, JSON.stringify({ method, params, trusted } satisfies InboxCall));
    for (; ; await sleep(POLL_MS, undefined, { signal })) {
      const text = readText(answerTo(request));
      if (text) return resultOf(JSON.parse(text));
      // A suspended UI is alive, but does nothing.
      if (!isLocked(lockOf(inbox)) || (performance.now() > deadline && take(request))) return undefined;
    }
  } finally {
    for (const file of [request, answerTo(request)]) fs.rmSync(file, { force: true });
  }
}

function resultOf(answer: Answer): unknown {
  if ('result' in answer) return answer.result;
  throw new CoppiceError(answer.error.code, answer.error.message, answer.error.hint);
}

function take(request: string): boolean {
  const unlink = () => {
    fs.unlinkSync(request);
    return true;
  };
  return unlessMissing(unlink) ?? false;
}
