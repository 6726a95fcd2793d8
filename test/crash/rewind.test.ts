import { expect, test } from 'vitest';
import { atEveryStep, expectSettled, SWEEP } from '../support/crash.ts';
import { startTurns } from '../support/turns.ts';

test.each(['kill', 'full'])(
  'a rewind is whole and can be undone, or has not happened: %s',
  SWEEP,
  async (fault) => {
    const { world, sh, send, undo, held } = await startTurns();
    sh('echo staged >a.txt; git add a.txt; echo unstaged >>a.txt');
    const rewound = held();
    await send('git commit -qam work; mv b.txt new');
    sh('echo mine >>new');
    const present = held();
    const outcomes = new Set();
    await atEveryStep(world, fault, ['rewind', 'task'], async ({ code }) => {
      await expectSettled(world);
      const state = held();
      const isDone = 'b.txt' === sh('ls b.txt || true');
      expect(state).toEqual(isDone ? rewound : present);
      // Only a command that was killed may not know which.
      if (code !== null) expect(isDone).toBe(code === 0);
      outcomes.add(isDone);
      if (!isDone) return;
      await undo();
      expect(held()).toEqual(present);
    });
    expect(outcomes).toEqual(new Set([true, false]));
  },
);
