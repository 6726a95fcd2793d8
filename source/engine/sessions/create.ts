import { randomUUID } from 'node:crypto';
import { relative } from 'node:path';
import { findRepository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError, hasCode } from '../../model/errors.ts';
import { sanitiseAgentId } from '../../model/run-names.ts';
import type { Session } from '../../model/session.ts';
import { lstat, realPath } from '../../system/files.ts';
import { type Agent, expectRunnable } from '../agents/agent.ts';
import type { Context } from '../core/context.ts';
import type { CreateRequest } from '../lifecycle/create/create.ts';
import { findScript } from '../setup/scripts.ts';
import { type StartRequest, startWorktree } from '../team/start.ts';
import { expectWithinReach } from './reach.ts';

export type SessionRequest = Omit<StartRequest, 'copyFiles' | 'owner' | 'preferLocal'> &
  Pick<Session, 'label' | 'command' | 'cardId' | 'oneOff' | 'permissions'> & {
    agent: Agent;
    /** A worktree that exists, to work in without owning it. */
    visiting?: Entry;
  };

const MAX_FAILURES = 50;
const MAX_SKIPPED = 10_000;

export async function createSession(context: Context, request: SessionRequest): Promise<Session> {
  const { agent, label, command, cardId, oneOff, permissions } = request;
  expectWithinReach(context, { agentId: agent.id, permissions });
  const workspace = realPath(request.folder);
  if (!lstat(workspace)?.isDirectory())
    throw new CoppiceError('not-found', `The workspace ${request.folder} is gone, or is not a folder.`);
  expectRunnable(context, agent, agent.useWorktree ? undefined : workspace);
  const sessionId = randomUUID();
  const id = `agent:${sanitiseAgentId(agent.id)}:${sessionId}`;
  const now = context.host.now();
  const session: Session = {
    id,
    sessionId,
    agentId: agent.id,
    label,
    command,
    workspace,
    cardId,
    oneOff,
    permissions,
    state: 'idle',
    unseen: false,
    createdAt: now,
    updatedAt: now,
  };
  if (request.visiting) {
    session.worktree = worktreeLinkOf(request.visiting, '');
  } else if (agent.useWorktree) {
    const { checkout, sourceRoot } = await findRepository(context.git, request.folder);
    // Another base, or the setup script, may bring a program that the source checkout lacks.
    if (request.baseRef === undefined && !request.openBranch && !findScript(context, { sourceRoot }, 'setup'))
      expectRunnable(context, agent, workspace);
    const entry = await startWorktree(context, {
      ...request,
      preferLocal: true,
      owner: ownerOf(session),
      copyFiles: agent.copyFiles,
    });
    session.worktree = worktreeLinkOf(entry, checkout ? relative(checkout, workspace) : '', request.baseRef);
  } else if (request.openBranch || request.takeChanges) {
    const message = `The agent "${agent.id}" works without a worktree, so it can take neither a branch nor changes.`;
    throw new CoppiceError('refused', message, 'Set worktree_enabled = true in its agent.toml.');
  }
  return context.registry.update((change) => change.put('sessions', session));
}

/** For names that we make up: another is tried while the last one is taken. */
export async function createSessionWithFreeName(
  context: Context,
  request: SessionRequest,
  nameFor: (tries: number) => Pick<SessionRequest, 'name' | 'branch'>,
): Promise<Session> {
  const { worktrees, sessions } = context.registry.read();
  // A removed worktree's name is free, but taking it would block that one's restore.
  const used = new Set(
    [...worktrees, ...sessions.flatMap(({ worktree }) => worktree ?? [])].map(({ name }) => name),
  );
  for (let tries = 1, failures = 0; ; tries++) {
    const chosen = nameFor(tries);
    if (tries < MAX_SKIPPED && used.has(chosen.name ?? '')) continue;
    try {
      return await createSession(context, { ...request, ...chosen });
    } catch (error) {
      if (!hasCode(error, 'taken') || ++failures >= MAX_FAILURES) throw error;
    }
  }
}

export function ownerOf({ id, cardId }: Session): NonNullable<CreateRequest['owner']> {
  return cardId ? { kind: 'workboard', id: cardId } : { kind: 'session', id };
}

export function worktreeLinkOf(
  { id, name, branch, repoRoot, path }: Entry,
  subfolder: string,
  baseRef?: string,
) {
  return { id, name, branch, repoRoot, path, subfolder, baseRef };
}

/** `--repo`, else the agent's workspace, else where the command was given. */
export function chooseFolder(
  agent: Agent,
  { cwd, fallbackCwd }: { cwd?: string; fallbackCwd?: string },
): string {
  const folder = cwd ?? agent.workspace ?? fallbackCwd;
  if (folder !== undefined) return folder;
  throw new CoppiceError(
    'invalid-params',
    `The agent "${agent.id}" has no workspace.`,
    'Set agent.workspace in its agent.toml, or name a repository.',
  );
}
