import fs from 'node:fs';
import { join } from 'node:path';
import { CoppiceError, messageOf } from '../model/errors.ts';
import { expandHome, isWithin, makePrivateFolder, realPath } from '../system/files.ts';
import type { Environment } from '../system/process.ts';

/** Where everything lies in a state folder. */
export type Layout = ReturnType<typeof layoutOf>;

export function layoutOf(root: string) {
  const under =
    (folder: string, extension = '') =>
    (name?: string) =>
      name === undefined ? join(root, folder) : join(root, folder, name + extension);
  return {
    root,
    registry: join(root, 'registry.json'),
    config: join(root, 'config.toml'),
    events: join(root, 'events.jsonl'),
    debugLog: join(root, 'debug.log'),
    lastChoices: join(root, 'last-choices.json'),
    agents: under('agents'),
    worktrees: under('worktrees'),
    snapshots: under('snapshots'),
    checkouts: under('checkouts', '.json'),
    checkpoints: under('checkpoints'),
    indexes: under('indexes'),
    statuses: under('statuses', '.json'),
    forges: under('forges', '.json'),
    records: under('records'),
    journal: under('journal', '.json'),
    transcripts: under('transcripts', '.jsonl'),
    locks: under('locks'),
    leases: under('holds'),
    spares: under('spares'),
    installs: under('installs', '.json'),
    trust: under('trust'),
    sandboxes: under('sandboxes'),
    scratch: under('scratch'),
    rescued: under('rescued'),
    trash: under('trash'),
  };
}

/** Finds the state folder, and makes it if this is the first use. */
export function openStateFolder(env: Environment, home: string): Layout {
  // A value from a JSON or .env file has not been through a shell.
  const wanted = expandHome(env.COPPICE_STATE_DIR || '~/.coppice', home);
  const root = realPath(wanted);
  const openClawFolders = [env.OPENCLAW_STATE_DIR, join(home, '.openclaw')];
  if (openClawFolders.some((folder) => folder && isWithin(realPath(folder), root))) {
    throw new CoppiceError(
      'invalid-config',
      `${wanted} is in OpenClaw's state folder, whose cleanup deletes what it does not know.`,
      'Set COPPICE_STATE_DIR to a folder of its own.',
    );
  }
  try {
    makePrivateFolder(root);
    if (fs.statSync(root).mode & 0o077) fs.chmodSync(root, 0o700);
  } catch (error) {
    throw new CoppiceError('invalid-config', `Cannot use ${wanted} as the state folder: ${messageOf(error)}`);
  }
  return layoutOf(root);
}
