import { type Command, from } from '../command.ts';

const review = from(() => import('../review.ts'));
const comments = from(() => import('../comments.ts'));

export const REVIEW: Command[] = [
  {
    name: 'diff',
    args: ['ID'],
    flags: ['turn', 'uncommitted', 'since-review'],
    summary: "Print a worktree's work since its base, committed or not",
    example: 'coppice diff fix-login',
    load: review('diff'),
  },
  {
    name: 'review',
    args: ['ID'],
    flags: ['done'],
    summary: "Read a worktree's work on the review screen, or mark it as reviewed",
    example: 'coppice review fix-login',
    load: review('review'),
  },
  {
    name: 'comment add',
    args: ['ID', 'FILE:LINE[-LINE]', 'TEXT'],
    summary: 'Comment on a line or a range',
    example: 'coppice comment add fix-login src/auth.ts:42 "Compare in constant time"',
    load: comments('add'),
  },
  {
    name: 'comment list',
    args: ['ID'],
    summary: 'List the comments, each where its lines are now',
    example: 'coppice comment list fix-login',
    load: comments('list'),
  },
  {
    name: 'comment delete',
    args: ['ID', 'COMMENT'],
    summary: 'Delete a comment',
    example: 'coppice comment delete fix-login 2',
    load: comments('remove'),
  },
  {
    name: 'comment send',
    args: ['ID'],
    summary: 'Send the new comments to the agent, as one prompt',
    example: 'coppice comment send fix-login',
    gateway: 'if-running',
    asking: { atTerminal: 'caller', otherwise: 'ui' },
    load: comments('send'),
  },
];
