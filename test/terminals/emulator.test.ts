import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Display } from '../../source/api/viewer/display.ts';
import { Keyboard } from '../../source/api/viewer/keyboard.ts';
import { Emulator } from '../../source/holder/emulator.ts';
import { replay } from '../../source/holder/replay.ts';
import { Modes } from '../../source/model/terminal/modes.ts';
import { lookOf, newEmulator, Seat } from '../support/terminals.ts';

const SIZE = { cols: 12, rows: 5 };

function emulate() {
  const heard = { replies: '', statuses: [], asked: [] };
  const emulator = new Emulator(SIZE, new Map([['11', 'rgb:ffff/ffff/ffff']]), {
    reply: (text) => (heard.replies += text),
    status: (payload) => heard.statuses.push(payload),
    title: () => {},
    ask: (query) => heard.asked.push(query),
  });
  return { emulator, heard };
}

async function lookAfter(output) {
  const bare = newEmulator(SIZE);
  bare.input('');
  await new Promise((done) => bare.write(output, done));
  return lookOf(bare);
}

const csi = (words) => words.split(' ').map((word) => `\x1b[${word}`);
const TEXT = ['word ', 'x', '漢字', '😀', '\r\n', '\n', '\r', ...csi('H 3;4H 2J K A 2C')];
const PENS = csi('m 0;1m 0;2m 22m 31m 44m 91m 38;5;1m 38;2;1;1;22m 7m 4m');
const MODES = csi('m\x1b[?1049h ?1h ?25l ?2004h ?2004l ?1002;1006h ?1000l ?1004h ?7l 4h >1u <u >4;2m');
const output = fc.array(fc.constantFrom(...TEXT, ...PENS, ...MODES, '\x1b='), { maxLength: 30, size: 'max' });

test('whoever attaches at any byte sees what the bare program would show, and is left as they came', () =>
  fc.assert(
    fc.asyncProperty(output, fc.nat(), async (pieces, at) => {
      const characters = [...pieces.join('')];
      const cut = at % (characters.length + 1);
      const { emulator } = emulate();
      emulator.take(characters.slice(0, cut).join(''));
      const shown = replay(emulator) + emulator.take(characters.slice(cut).join(''));
      expect(await lookAfter(shown)).toEqual(await lookAfter(characters.join('')));

      const seat = new Seat(SIZE);
      const display = new Display(seat.stdout);
      void display.show({ fresh: true, data: shown });
      display.close();
      await new Promise((done) => seat.stdout.end(done));
      const { modes, screen } = await lookAfter('');
      expect(lookOf(seat.emulator)).toMatchObject({ modes, screen });
    }),
    { seed: 14, numRuns: 150 },
  ));

test('a flood leaves the screen, the scrollback and the pen as if no line had been skipped', () => {
  const flood = `\x1b[31m${Array.from({ length: 9000 }, (_, n) => `${n === 99 ? '\x1b[1m' : ''}line ${n}\r\n`).join('')}`;
  const [inPieces, byLines] = [emulate().emulator, emulate().emulator];
  for (const piece of flood.match(/.{1,999}/gs)) inPieces.take(piece);
  for (const line of flood.split(/(?<=\n)/)) byLines.take(line);
  expect(replay(inPieces)).toBe(replay(byLines));
  expect(replay(inPieces)).toContain('\x1b[0;1;31mline 7000');
});

test('what is in no cell is brought back, and undone', () => {
  const { emulator } = emulate();
  const dropped = [
    ...csi('>1u ?1006h ?25l >4;2m 2;4r'),
    '\x1b[5 q',
    '\x1b]2;title\x07',
    '\x1b]11;#123456\x07',
  ];
  emulator.take(dropped.join(''));
  for (const sequence of dropped) expect(replay(emulator)).toContain(sequence);
  const modes = new Modes();
  modes.follow(replay(emulator));
  const undo = modes.undo();
  for (const sequence of [...csi('<1u ?1006l ?25h >4m r'), '\x1b[0 q', '\x1b]111'])
    expect(undo).toContain(sequence);
});

test.each([
  ['\x1b[c', '\x1b[?1;2c'],
  ['ab\x1b[6ncd\x1b[6n', '\x1b[1;3R\x1b[1;5R'],
  ['\x1b[>5u\x1b[?u\x1b[<u\x1b[?u', '\x1b[?5u\x1b[?0u'],
  ['\x1b]11;?\x07\x1b[>0q\x1b[c', '\x1b]11;rgb:ffff/ffff/ffff\x07\x1bP>|Coppice\x1b\\\x1b[?1;2c'],
  ['\x1b[?2026$p\x1b[18t\x1b[?996n', '\x1b[?2026;2$y\x1b[8;5;12t\x1b[?997;2n'],
  ['\x1b_Gi=1,a=q;AAAA\x1b\\\x1b]4;9;?\x1b\\\x1b[21t', ''],
])('%j is answered by the holder alone, even a byte at a time', async (queries, answers) => {
  const { emulator, heard } = emulate();
  const shown = [...queries].map((character) => emulator.take(character)).join('');
  expect(heard.replies).toBe(answers);
  expect(shown.replace(/[a-d]|.\[[<>]\d*u/g, '')).toBe('');
});

test("an agent's status reaches no viewer, and a question about the clipboard only one", () => {
  const { emulator, heard } = emulate();
  const copy = '\x1b]52;c;aGk=\x07';
  expect(emulator.take(`\x1b]7501;state=idle\x1b\\${copy}\x1b]52;c;?\x07`)).toBe(copy);
  expect(heard).toEqual({ replies: '', statuses: ['state=idle'], asked: ['\x1b]52;c;?\x07'] });
});

function type(chunks, key = 'ctrl-q') {
  const heard = { keys: '', detached: false, colours: {} };
  const keyboard = new Keyboard(key, {
    keys: (bytes) => (heard.keys += bytes.toString('latin1')),
    colours: (colours) => Object.assign(heard.colours, colours),
    detach: () => (heard.detached = true),
  });
  for (const chunk of chunks) keyboard.take(Buffer.from(chunk, 'latin1'));
  return heard;
}

test.each(['\x11', ...csi('113;5u 113;5:1u 113;133u 113::113;5u 1081::113;5u 27;5;113~')])(
  'ctrl-q as %j detaches, wherever it is cut',
  (key) => {
    for (let cut = 0; cut < key.length; cut++)
      expect(type([`a${key.slice(0, cut)}`, `${key.slice(cut)}b`])).toMatchObject({
        keys: 'a',
        detached: true,
      });
  },
);

test("all other input is the program's, but for answers about colours", () => {
  const keys = `q${csi('13;2u 113;6u 113;5:3u 200~a\x11b 201~ M\xff\xfe\xfd').join('')}`;
  const answer = '\x1b]11;rgb:00/11/22\x1b\\';
  expect(type([keys, answer])).toEqual({ keys, detached: false, colours: { 11: 'rgb:00/11/22' } });
  expect(type(['\x11\x1b[93;5u'], 'ctrl-]')).toMatchObject({ keys: '\x11', detached: true });
});
