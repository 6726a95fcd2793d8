import type { CallOptions } from '../api/client.ts';
import type { MethodName, Params, Result } from '../api/methods.ts';
import { CoppiceError } from '../model/errors.ts';
import { isWithin } from '../model/paths.ts';
import { matchReference, theLastRemoved, theOnly, type Wanted } from '../model/reference.ts';
import type { Scope } from '../model/scopes.ts';
import { listSessions } from './openclaw-sessions.ts';

/** The methods that OpenClaw's own gateway answers as ours does, or nearly. Its turns and cards have other shapes. */
export const OPENCLAW_SCOPES: Partial<Record<MethodName, Scope>> = {
  'worktrees.list': 'operator.read',
  'worktrees.branches': 'operator.write',
  'worktrees.create': 'operator.write',
  'worktrees.remove': 'operator.admin',
  'worktrees.restore': 'operator.admin',
  'worktrees.gc': 'operator.admin',
  'sessions.list': 'operator.read',
  'taskSuggestions.list': 'operator.read',
  'taskSuggestions.create': 'operator.write',
  'taskSuggestions.accept': 'operator.admin',
  'taskSuggestions.dismiss': 'operator.write',
};

export const OPENCLAW_EVENTS = ['task.suggestion'];

/** OpenClaw has no `worktrees.changed`, so the client announces the changes that it makes itself. */
export const changesWorktrees = (name: MethodName) =>
  name === 'worktrees.create' || OPENCLAW_SCOPES[name] === 'operator.admin';

export type Send = (name: MethodName, params: object) => Promise<unknown>;

/** One of our calls, in OpenClaw's terms. It knows worktrees by full id alone, and filters no list. */
export async function callOpenClaw(send: Send, name: MethodName, params: object, options?: CallOptions) {
  const list = async () => ((await send('worktrees.list', {})) as Result<'worktrees.list'>).worktrees;
  const { id = '', live } = params as Partial<Params<'worktrees.get'>>;
  const match = async (wanted: Wanted) =>
    matchReference(await list(), id, wanted, [({ path }) => isWithin(path, id)]);

  switch (name) {
    case 'worktrees.list': {
      const { repoRoot: folder, ownerKind } = params as Params<'worktrees.list'>;
      const all = await list();
      const root = all.find(({ path }) => folder && isWithin(path, folder))?.repoRoot ?? folder;
      return {
        worktrees: all.filter(
          (record) =>
            (!root || isWithin(record.repoRoot, root)) && (!ownerKind || record.ownerKind === ownerKind),
        ),
      };
    }
    case 'worktrees.get':
      return theOnly(id, await match(live ? 'live' : 'any'));
    case 'worktrees.remove':
      return send(name, { ...sharedParams(name, params), id: theOnly(id, await match('live')).id });
    case 'worktrees.restore': {
      const tell = (text: string) => options?.onNotice?.({ kind: 'info', text });
      return send(name, {
        ...sharedParams(name, params),
        id: theLastRemoved(id, await match('removed'), tell).id,
      });
    }
    case 'sessions.list':
      return { sessions: await listSessions(send, params, list) };
    default:
      // One of the same name would act, and then answer in a shape that we cannot report.
      if (!OPENCLAW_SCOPES[name]) throw notOffered(name);
      return send(name, sharedParams(name, params));
  }
}

/** Our keys that change what a call does, and which OpenClaw lacks. */
const OURS_ALONE: Partial<Record<MethodName, string[]>> = {
  'worktrees.remove': ['ifLossless', 'automatic'],
  'worktrees.restore': ['name'],
  'worktrees.gc': ['dryRun'],
  'taskSuggestions.accept': ['from'],
};

/** OpenClaw refuses a key that it does not know, so those that change nothing are left out. */
function sharedParams(name: MethodName, params: object): object {
  const matters = ([key, value]: [string, unknown]) =>
    key !== 'details' && value !== false && value !== undefined && !(key === 'from' && value === 'base');
  const shared = Object.fromEntries(Object.entries(params).filter(matters));
  const lacking = OURS_ALONE[name]?.find((key) => key in shared);
  if (lacking) throw notOffered(`${name} with ${lacking}`);
  return shared;
}

const notOffered = (what: string) =>
  new CoppiceError(
    'refused',
    `OpenClaw's gateway does not offer ${what}.`,
    'Nothing was changed. Coppice can list, create, remove, restore and clean up worktrees there, and list sessions.',
  );
