import { randomBytes } from 'node:crypto';
import type { Card, CardStatus } from '../../model/card.ts';
import { isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { Layout } from '../../store/layout.ts';
import { isLocked } from '../../system/locks.ts';
import { findDefaultId, loadAgent } from '../agents/agent.ts';
import type { Context } from '../core/context.ts';
import { lockFile } from '../core/locks.ts';
import { deleteSession, type Preserved } from '../sessions/delete.ts';
import { expectWithinReach } from '../sessions/reach.ts';
import { warnOfBadWorkspace, workspaceAt } from './workspace.ts';

export type CardFields = Partial<
  Pick<Card, 'title' | 'prompt' | 'agentId' | 'priority' | 'after' | 'workspace' | 'permissions'>
>;

/** Held from a card's claim to its last status. A running card without it has lost its dispatcher. */
export const cardLock = (layout: Layout, { id }: Card) => lockFile(layout, 'card', id);

/** Oldest first. */
export async function listCards({ registry, layout, host }: Context): Promise<readonly Card[]> {
  const isAbandoned = (card: Card) => card.status === 'running' && !isLocked(cardLock(layout, card));
  if (registry.read().cards.some(isAbandoned)) {
    await registry.update((change) => {
      for (const card of change.data.cards.filter(isAbandoned)) {
        change.put('cards', {
          ...card,
          status: 'blocked',
          reason: 'Its dispatcher died; its work is kept.',
          updatedAt: host.now(),
        });
      }
    });
  }
  return registry.read().cards;
}

export async function addCard(
  context: Context,
  request: CardFields & { title: string; status: CardStatus; fallbackCwd?: string; baseRef?: string },
): Promise<Card> {
  const { fallbackCwd, baseRef, ...fields } = request;
  expectSettable(fields.status);
  const agentId = fields.agentId ?? findDefaultId(context);
  const path =
    fields.workspace?.path ??
    (agentId === undefined ? undefined : loadAgent(context, { id: agentId }).workspace) ??
    fallbackCwd;
  if (fields.agentId !== undefined) loadAgent(context, { id: fields.agentId });
  const workspace =
    path === undefined ? undefined : workspaceAt(context, path, fields.workspace?.branch ?? baseRef);
  const rights = rightsOver(context, { ...fields, workspace });
  const card = await context.registry.update((change) => {
    const now = context.host.now();
    const after = resolveAll(change.data.cards, fields.after ?? []);
    const id = randomBytes(4).toString('hex');
    return change.put('cards', {
      id,
      ...fields,
      ...rights,
      workspace,
      priority: fields.priority ?? 'normal',
      after,
      createdAt: now,
      updatedAt: now,
    });
  });
  await warnOfBadWorkspace(context, card);
  return card;
}

export async function editCard(context: Context, reference: string, fields: CardFields): Promise<Card> {
  if (fields.agentId !== undefined) loadAgent(context, { id: fields.agentId });
  const workspace = fields.workspace && workspaceAt(context, fields.workspace.path, fields.workspace.branch);
  const edited = await changeCard(context, reference, (card, cards) => {
    if (workspace && card.worktreeId) {
      throw new CoppiceError(
        'refused',
        `The card "${card.title}" already has a worktree, so its workspace is fixed.`,
      );
    }
    const after = fields.after ? resolveAll(cards, fields.after) : card.after;
    expectNoCycle(cards, card, after);
    const given = Object.entries({ ...fields, workspace }).filter(([, value]) => value !== undefined);
    const changes = { ...Object.fromEntries(given), after };
    // An admin who gives the prompt has read it, and makes the card their own.
    const adopted = fields.prompt !== undefined && { restricted: undefined };
    return { ...changes, ...adopted, ...rightsOver(context, { ...card, ...changes }) };
  });
  if (workspace) await warnOfBadWorkspace(context, edited);
  return edited;
}

export function moveCard(context: Context, reference: string, status: CardStatus): Promise<Card> {
  expectSettable(status);
  return changeCard(context, reference, (card) => ({
    status,
    reason: undefined,
    ...(status === 'ready' && rightsOver(context, card)),
  }));
}

/** A caller without admin may ask only for what it could start itself, and the card keeps to its rights. */
function rightsOver(
  context: Context,
  { agentId, workspace, permissions }: CardFields,
): Pick<Card, 'restricted'> {
  expectWithinReach(context, { agentId, permissions, folder: workspace?.sourcePath ?? workspace?.path });
  return context.trusted ? {} : { restricted: true };
}

/** For an admin, its session goes too, and its worktree if that is lossless. Cards that waited for it wait no more. */
export async function deleteCard(context: Context, reference: string) {
  await listCards(context);
  const card = await context.registry.update((change) => {
    const found = findIdleCard(change.data.cards, reference);
    change.delete('cards', found.id);
    for (const waiting of change.data.cards.filter(({ after }) => after.includes(found.id))) {
      change.put('cards', { ...waiting, after: waiting.after.filter((id) => id !== found.id) });
    }
    return found;
  });
  const session = context.registry.get('sessions', card.sessionKey ?? '');
  const worktreePreserved = context.trusted
    ? session && (await deleteSession(context, session))
    : leftToAnAdmin(context, card);
  return { card, deleted: true, worktreePreserved };
}

function leftToAnAdmin({ registry }: Context, { worktreeId = '' }: Card): Preserved | undefined {
  const entry = registry.get('worktrees', worktreeId);
  if (!entry || !isLive(entry)) return undefined;
  return { id: entry.id, branch: entry.branch, path: entry.path, reason: 'missing-scope' };
}

async function changeCard(
  context: Context,
  reference: string,
  changes: (card: Card, cards: readonly Card[]) => Partial<Card>,
) {
  await listCards(context);
  return context.registry.update((change) => {
    const card = findIdleCard(change.data.cards, reference);
    return change.put('cards', {
      ...card,
      ...changes(card, change.data.cards),
      updatedAt: context.host.now(),
    });
  });
}

function findCard(cards: readonly Card[], reference: string): Card {
  const byId = cards.filter(({ id }) => reference !== '' && id.startsWith(reference));
  const byTitle = cards.filter(({ id, title }) => id === reference || title === reference);
  const [card, ...others] = byTitle.length > 0 ? byTitle : byId;
  if (!card)
    throw new CoppiceError(
      'not-found',
      `No card matches "${reference}".`,
      '"coppice card list" shows them all.',
    );
  if (others.length === 0) return card;
  const candidates = [card, ...others]
    .slice(0, 20)
    .map(({ id, title }) => `  ${id}  ${title}`)
    .join('\n');
  throw new CoppiceError('ambiguous', `"${reference}" matches several cards:\n${candidates}`, 'Use an id.');
}

function findIdleCard(cards: readonly Card[], reference: string): Card {
  const card = findCard(cards, reference);
  if (card.status !== 'running') return card;
  throw new CoppiceError(
    'locked',
    `The card "${card.title}" is running.`,
    `Stop it first: coppice session stop wb-${card.id}`,
  );
}

const resolveAll = (cards: readonly Card[], references: readonly string[]) => [
  ...new Set(references.map((reference) => findCard(cards, reference).id)),
];

function expectSettable(status: CardStatus): void {
  if (status === 'running')
    throw new CoppiceError(
      'refused',
      'Only dispatch makes a card "running".',
      'Make it "ready", then dispatch.',
    );
}

function expectNoCycle(cards: readonly Card[], card: Card, after: readonly string[]): void {
  const byId = new Map(cards.map((other) => [other.id, other]));
  const reached = new Set(after);
  // A Set's iterator also visits what is added on the way.
  for (const id of reached) for (const earlier of byId.get(id)?.after ?? []) reached.add(earlier);
  if (reached.has(card.id))
    throw new CoppiceError(
      'refused',
      `The card "${card.title}" would wait for itself: that is a dependency cycle.`,
    );
}
