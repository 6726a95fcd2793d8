import { describe, expect, onTestFinished, test } from 'vitest';
import { BACK_TAB, ENTER, ESC, open, TAB } from '../open.ts';
import { fixedClient, HOST, SUGGESTION } from './fixture.ts';

// A step is the name of its frame (none if it is only on the way), its keys, and what shows once it is complete.

const WORKTREES = [
  ['Worktrees', '', /^(?=.*2 files).*✓ review.*⚡.*A adopts/s],
  ['Worktrees, zoomed and scrolled', 'z]]l', 'zoomed'],
  ['Worktrees, commits', ESC + TAB, 'Check the password'],
  ['Worktrees, output', TAB, 'wrong way'],
  ['Worktrees, info', TAB, /^(?!.*Loading).*At stake(.*Size|.* of 1[1-9])/s],
  ['', TAB, '2 files'],
  ['Help', '?', 'esc close'],
  ['New worktree', `${ESC}nfix`, /Name +fix/],
  ['New worktree, a list', TAB, 'checked out'],
  ['New worktree, a refusal', `${BACK_TAB} it!${ENTER}`, /│ ✗/],
  ['', ESC, 'q quit'],
  ['Adopt a worktree', 'A', 'Adopt a git'],
  ['', ESC, 'q quit'],
  ['Clean up', 'c', 'Spared'],
  ['Remove', `${ESC}d`, '3 uncommitted'],
  ['Force a removal', 'y', 'f force'],
  ['Merge', `${ESC}m`, 'merges cleanly'],
  ['Merge, the message', 'sc', 'Commit message'],
  ['', ESC, 'merges cleanly'],
  ['Merge, the target', 't', 'next'],
  ['', ESC, 'merges cleanly'],
  ['A failed check', 'y', /check failed.*esc close/s],
  ['A second agent', `${ESC}a`, 'Open another'],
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
  ['', ESC, 'q quit'],
  ['Sessions', '3', 'wrong way'],
  ['Reply', 'iYes, and\nadd a test', 'add a test'],
  ['', ESC, 'q quit'],
  ['Stop', 'x', 'Stop Fix'],
  ['Delete a session', 'nd', 'Delete the session'],
  ['Board', 'n4', 'Into French'],
  ['Edit a card', `je${BACK_TAB}`, 'type to search'],
  ['', ESC, 'q quit'],
  ['Delete a card', 'd', 'Delete the card'],
  ['Board, output', 'nl', 'wrong way'],
  ['Activity', '5', 'exit 1'],
];

const EMPTY = ['worktrees', 'snapshots', 'sessions', 'cards'].map((list, index) => [
  `No ${list}`,
  `${index + 1}`,
  `No ${list}`,
]);

const TOURS = {
  worktrees: [WORKTREES],
  others: [OTHERS],
  empty: [
    [...EMPTY, ['No activity', '5', 'Nothing has happened']],
    {
      'worktrees.list': () => ({ worktrees: [] }),
      'worktrees.status': () => ({ worktrees: [] }),
      'sessions.list': () => ({ sessions: [] }),
      'workboard.cards.list': () => ({ cards: [] }),
      'events.list': () => ({ events: [] }),
    },
  ],
  suggestion: [
    [['Suggestion', '5', 'enter confirm']],
    { 'taskSuggestions.list': () => ({ suggestions: [SUGGESTION] }) },
  ],
};

describe.each([
  [80, 24],
  [160, 45],
])('at %i×%i', (width, height) => {
  test.each(Object.keys(TOURS))('the frames of "%s" are as recorded', async (tour) => {
    const [steps, answers] = TOURS[tour];
    const world = { host: HOST, repo: '/home/me/shop', defer: onTestFinished };
    const screen = await open(world, { client: fixedClient(answers), width, height });
    const frames = [];
    for (const [name, keys, shown] of steps) {
      screen.press(keys);
      await screen.sees(shown);
      if (name) frames.push(`=== ${name}\n${screen.text().replace(/ +$/gm, '')}\n`);
    }
    await expect(frames.join('\n')).toMatchFileSnapshot(`${tour}-${width}x${height}.txt`);
  });
});
