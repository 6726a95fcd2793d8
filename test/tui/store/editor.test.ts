import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Editor } from '../../../source/tui/store/editor.ts';

/** The text after these keys, with a bar where the caret is. */
function edit(text, names, width = 80) {
  const editor = new Editor(text, { multiline: true });
  editor.lines(width, 8);
  for (const name of names) editor.press({ name });
  editor.press({ name: '|', text: '|' });
  return editor.text;
}

test.each([
  ['one two\nthree', 'up', 'one t|wo\nthree'],
  ['a\nthree', 'up', 'a|\nthree'],
  ['one\ntwo', 'up ctrl-a down', 'one\n|two'],
  ['\ntwo', 'up', '|\ntwo'],
  ['one\ntwo', 'ctrl-u', 'one\n|'],
  ['one two\nthree', 'up ctrl-k', 'one t|\nthree'],
  ['one two three', 'alt-b alt-b alt-d', 'one | three'],
  ['one two', 'alt-backspace ctrl-a ctrl-y alt-f', 'twoone| '],
  ['a😀', 'backspace', 'a|'],
  ['a👩‍💻', 'backspace', 'a|'],
  ['🇫🇷🇯🇵', 'left', '🇫🇷|🇯🇵'],
  ['e\u0301x', 'home delete', '|x'],
  ['👩‍💻x\nab', 'up', '|👩‍💻x\nab'],
])('%j after %s is %j', (text, keys, result) => {
  expect(edit(text, keys.split(' '))).toBe(result);
});

test('up stays inside a line that wraps', () => {
  expect(edit('0123456789abcde', ['up'], 10)).toBe('01234|56789abcde');
});

test('moving changes no text, and splits no character', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '😀') });
  const moves = fc.array(fc.constantFrom('up', 'down', 'left', 'right', 'alt-b', 'alt-f', 'home', 'end'));
  const property = fc.property(text, moves, (before, names) => {
    const after = edit(before, names, 5);
    expect([after.replace('|', ''), after.isWellFormed()]).toEqual([before, true]);
  });
  fc.assert(property, { seed: 1 });
});
