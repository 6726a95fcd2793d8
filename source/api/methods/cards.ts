import * as z from 'zod/mini';
import { addCard, deleteCard, editCard, listCards, moveCard } from '../../engine/board/cards.ts';
import { dispatch } from '../../engine/board/dispatch.ts';
import { expectTrustToDispatch } from '../../engine/board/trust.ts';
import { callUi } from '../../engine/sessions/ui-inbox.ts';
import { card, cardPriority, cardStatus, dispatchResult } from '../../model/card.ts';
import { permissionLevel } from '../../model/session.ts';
import { absolutePath, flag, message, method, word } from '../method.ts';
import { preservedWorktree } from './sessions.ts';

const title = word.check(z.trim(), z.minLength(1), z.maxLength(200));

const fields = {
  title: z.optional(title),
  prompt: z.optional(z.union([z.literal(''), message])),
  agentId: z.optional(word),
  priority: z.optional(cardPriority),
  permissions: z.optional(permissionLevel),
  after: z.optional(z.array(word).check(z.maxLength(1000))),
  workspace: z.optional(
    z.strictObject({ kind: z.literal('worktree'), path: absolutePath, branch: z.optional(word) }),
  ),
};

const oneCard = z.object({ card });

export const cardMethods = {
  'workboard.cards.list': method({
    scope: 'operator.read',
    input: z.strictObject({}),
    output: z.object({ cards: z.array(card) }),
    handler: async (context) => ({ cards: [...(await listCards(context))] }),
  }),
  'workboard.cards.create': method({
    scope: 'operator.write',
    input: z.strictObject({
      ...fields,
      title,
      status: z.optional(cardStatus),
      fallbackCwd: z.optional(absolutePath),
      baseRef: z.optional(word),
    }),
    output: oneCard,
    handler: async (context, { status = 'todo', ...rest }) => ({
      card: await addCard(context, { ...rest, status }),
    }),
  }),
  'workboard.cards.update': method({
    scope: 'operator.write',
    input: z.strictObject({ id: word, ...fields }),
    output: oneCard,
    handler: async (context, { id, ...changes }) => ({ card: await editCard(context, id, changes) }),
  }),
  'workboard.cards.move': method({
    scope: 'operator.write',
    input: z.strictObject({ id: word, status: cardStatus }),
    output: oneCard,
    handler: async (context, { id, status }) => ({ card: await moveCard(context, id, status) }),
  }),
  'workboard.cards.delete': method({
    scope: 'operator.write',
    input: z.strictObject({ id: word }),
    output: z.extend(oneCard, { deleted: z.boolean(), worktreePreserved: z.optional(preservedWorktree) }),
    handler: (context, { id }) => deleteCard(context, id),
  }),
  'workboard.cards.dispatch': method({
    scope: 'operator.admin',
    input: z.strictObject({ wait: flag, preferUi: flag }),
    output: dispatchResult,
    async handler(context, { wait = false, preferUi }) {
      await expectTrustToDispatch(context);
      const byUi = preferUi ? await callUi(context, 'workboard.cards.dispatch', {}) : undefined;
      return byUi ? dispatchResult.parse(byUi) : dispatch(context, { wait });
    },
  }),
};
