import { NOW } from './fixture.ts';

const MINUTE = 60_000;

const turn = (n, prompt, files, more = {}) => {
  const startedAt = NOW - (60 - n * 10) * MINUTE;
  const work = { files, added: 14 * files.length, deleted: files.length };
  return { n, kind: 'turn', prompt, startedAt, endedAt: startedAt + MINUTE, ...work, ...more };
};

export const TURN_ANSWERS = {
  'worktrees.turns': () => ({
    turns: [
      turn(1, 'Fix the login.\nIt loops.', ['a.ts'], { usage: { inputTokens: 9100, outputTokens: 640 } }),
      turn(2, undefined, [], { kind: 'checkpoint', label: 'works \x1b[2J' }),
      turn(3, 'Tidy up', [], { error: 'The disk is full.' }),
      turn(4, 'Add a test', ['a.ts', 'b.ts'], { leftOut: [{ path: 'dump.sql', reason: 'too-large' }] }),
    ],
  }),
  'worktrees.rewind': ({ to, before }) => {
    if (to === 3) throw new Error('No checkpoint was taken at the end of turn 3: The disk is full.');
    return {
      turn: to ?? before,
      edge: before ? 'start' : 'end',
      changed: true,
      files: ['a.ts', 'b.ts'],
      leftAlone: ['dump.sql'],
      droppedCommits: 1,
      pushedTo: ['origin/openclaw/login'],
    };
  },
};
