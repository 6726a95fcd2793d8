import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type DispatchResult, dispatchResult } from '../../model/card.ts';
import type { Layout } from '../../store/layout.ts';
import {
  exists,
  listFolder,
  makePrivateFolder,
  readText,
  replaceFile,
  unlessMissing,
} from '../../system/files.ts';
import { isAlive } from '../../system/process-tree.ts';
import type { Context } from '../context.ts';

// A UI with no gateway has no port, so a command asks it to dispatch by a file in a folder that it watches.
// Whoever deletes the request does the work: the UI, or the command once it has waited in vain.

const INBOX = /^(\d+)-[\w-]{36}-dispatcher$/;
const REQUEST = '.request';
const PATIENCE_MS = 5000;
const POLL_MS = 25;

/** Answers commands until the result is called. */
export function offerToDispatch(layout: Layout, dispatch: () => Promise<DispatchResult>): () => void {
  const inbox = layout.scratch(`${process.pid}-${randomUUID()}-dispatcher`);
  const answer = async (request: string) => {
    if (!take(request)) return;
    const result = await dispatch().catch(() => null);
    if (exists(inbox)) replaceFile(answerTo(request), JSON.stringify(result));
  };
  const look = () => {
    for (const name of listFolder(inbox))
      if (name.endsWith(REQUEST)) answer(join(inbox, name)).catch(() => {});
  };
  let watcher: fs.FSWatcher | undefined;
  const withdraw = () => {
    watcher?.close();
    fs.rmSync(inbox, { recursive: true, force: true });
  };
  try {
    makePrivateFolder(inbox);
    watcher = fs.watch(inbox, { persistent: false }, look).on('error', withdraw);
    look();
  } catch {
    // With a full disk or no watches left, commands dispatch by themselves.
    withdraw();
  }
  return withdraw;
}

/** Returns nothing if no UI has done it. */
export async function askUiToDispatch({ layout, signal }: Context): Promise<DispatchResult | undefined> {
  const pidOf = (name: string) => Number(INBOX.exec(name)?.[1]);
  const name = listFolder(layout.scratch()).find((folder) => isAlive(pidOf(folder)));
  if (!name) return undefined;
  const request = join(layout.scratch(name), randomUUID() + REQUEST);
  const deadline = performance.now() + PATIENCE_MS;
  try {
    unlessMissing(() => fs.writeFileSync(request, ''));
    while (isAlive(pidOf(name)) && exists(layout.scratch(name))) {
      const answer = readText(answerTo(request));
      if (answer) return dispatchResult.safeParse(JSON.parse(answer)).data;
      // A suspended UI is alive, but does nothing.
      if (performance.now() > deadline && take(request)) break;
      await sleep(POLL_MS, undefined, { signal });
    }
    return undefined;
  } finally {
    for (const file of [request, answerTo(request)]) fs.rmSync(file, { force: true });
  }
}

const answerTo = (request: string) => `${request}.answer`;

function take(request: string): boolean {
  const unlink = () => {
    fs.unlinkSync(request);
    return true;
  };
  return unlessMissing(unlink) ?? false;
}
