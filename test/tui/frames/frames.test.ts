import { describe, expect, test } from 'vitest';
import { BACK_TAB, ENTER, ESC, TAB } from '../open.ts';
import { fixedClient, openFixed, SUGGESTION } from './fixture.ts';
import { TURN_ANSWERS } from './turns-fixture.ts';

// A step is the name of its frame (none if it is only on the way), its keys, and what shows once it is complete.

const WORKTREES = [
  ['Tasks', '', /^(?=.*wrong way).*⚡.*✓ review.*A adopts/s],
  ['Tasks, diff', TAB, '2 files'],
  ['Tasks, zoomed and scrolled', 'z]]l', 'zoomed'],
  ['', ESC, '? help'],
  ['Tasks, info', BACK_TAB + BACK_TAB, /^(?!.*Loading).*At stake(.*Size|.* of 1[1-9])/s],
  ['Tasks, commits', BACK_TAB, 'Check the password'],
  ['', TAB + TAB + TAB, '2 files'],
  ['Help', '?', 'esc close'],
  ['Palette', `${ESC}:re`, 'Find an action'],
  ['', ESC, '? help'],
  ['New task', 'nFix it', /Prompt +Fix it/],
  ['New task, a list', TAB + TAB, 'checked out'],
  ['New task, a refusal', `${BACK_TAB}fix it!${ENTER}`, /│ ✗/],
  ['', ESC, '? help'],
  ['Adopt a worktree', 'A', 'Adopt a git'],
  ['', ESC, '? help'],
  ['Clean up', 'c', 'Spared'],
  ['Remove', `${ESC}d`, '3 uncommitted'],
  ['Force a removal', 'y', 'f force'],
  ['Merge', `${ESC}m`, 'merges cleanly'],
  ['Merge, the message', 'sc', 'Commit message'],
  ['', ESC, 'merges cleanly'],
  ['Merge, the target', 't', 'next'],
  ['', ESC, 'merges cleanly'],
  ['A failed check', 'y', /check failed.*esc close/s],
  ['Permission', `${ESC}P`, 'enter confirm'],
  ['Quit', `${ESC}q`, 'Quit?'],
  ['', 'nG', /docs ·.*2 files/s],
  ['Merge, a conflict', 'm', 'It conflicts'],
  ['Marks and a message', `${ESC} kko`, /2 files.*one row at a time/s],
  ['Filter', '/log', /login ·.*2 files.*keep the filter/s],
  ['Filter, no match', `zz${ENTER}`, 'Nothing matches'],
];

const OTHERS = [
  ['Snapshots', '2', /removed.*Dropped.*2 files/s],
  ['Purge', 'd', 'Purge for good'],
  ['Restore as', 'nr', 'another name'],
  ['', ESC, '? help'],
  ['', '1', 'wrong way'],
  ['Reply', 'iYes, and\nadd a test', 'add a test'],
  ['', ESC, '? help'],
  ['Stop', 'x', 'Stop Fix'],
  ['Delete a session', 'nD', 'Delete the session'],
  ['Board', 'n3', 'Into French'],
  ['Edit a card', `je${BACK_TAB}`, 'type to search'],
  ['', ESC, '? help'],
  ['Delete a card', 'd', 'Delete the card'],
  ['Board, output', 'nl', 'wrong way'],
  ['Activity', '4', 'exit 1'],
];

const TURNS = [
  ['', '', /^(?=.*wrong way).*⚡.*✓ review.*A adopts/s],
  ['Turns', TAB + TAB, 'Add a test'],
  ['Rewind', 'w', 'were pushed'],
  ['Rewind, to a checkpoint that failed', 'j', 'No checkpoint was taken'],
  ['', ESC, '? help'],
  ['Checkpoint', 'Cworks', /Label +works/],
];

const EMPTY = ['tasks', 'snapshots', 'cards'].map((list, index) => [
  `No ${list}`,
  `${index + 1}`,
  `No ${list}`,
]);

const TOURS = {
  worktrees: [WORKTREES],
  others: [OTHERS],
  turns: [TURNS, TURN_ANSWERS],
  empty: [
    [...EMPTY, ['No activity', '4', 'Nothing has happened']],
    {
      'worktrees.list': () => ({ worktrees: [] }),
      'worktrees.status': () => ({ worktrees: [] }),
      'sessions.list': () => ({ sessions: [] }),
      'workboard.cards.list': () => ({ cards: [] }),
      'events.list': () => ({ events: [] }),
    },
  ],
  suggestion: [
    [['Suggestion', '4', 'enter confirm']],
    { 'taskSuggestions.list': () => ({ suggestions: [SUGGESTION] }) },
  ],
};

describe.each([
  [80, 24],
  [160, 45],
])('at %i×%i', (width, height) => {
  test.each(Object.keys(TOURS))('the frames of "%s" are as recorded', async (tour) => {
    const [steps, answers] = TOURS[tour];
    const screen = await openFixed({ client: fixedClient(answers), width, height });
    const frames = [];
    for (const [name, keys, shown] of steps) {
      screen.press(keys);
      await screen.sees(shown);
      if (name) frames.push(`=== ${name}\n${screen.text().replace(/ +$/gm, '')}\n`);
    }
    await expect(frames.join('\n')).toMatchFileSnapshot(`${tour}-${width}x${height}.txt`);
  });
});
