// Draws the README's picture from the real UI, running on the demo in a pseudo-terminal.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from '@lydell/node-pty';
import xterm from '@xterm/headless';
import stringWidth from 'string-width';
import { CLI, setScene } from './demo/scene.js';

const size = { cols: 132, rows: 24 };
const CELL = { width: 8.4, height: 18 };
const MARGIN = 12;
const [BACKGROUND, FOREGROUND] = ['#16191d', '#d7dae0'];
const COLOURS = [
  '#16191d',
  '#f0717a',
  '#8fce7a',
  '#e6c07b',
  '#6cb2f5',
  '#c98be0',
  '#5fc3cf',
  '#d7dae0',
  '#7d8590',
];

const { repo, env, close } = await setScene();
const emulator = new xterm.Terminal({ ...size, allowProposedApi: true });
// The emulator's own table is older than the wide emoji.
const charProperties = (code) => stringWidth(String.fromCodePoint(code)) << 1;
emulator.unicode.register({
  version: 'current',
  charProperties,
  wcwidth: (code) => charProperties(code) >> 1,
});
emulator.unicode.activeVersion = 'current';
const ui = spawn(process.execPath, [CLI], {
  ...size,
  cwd: repo,
  env: { ...env, TERM: 'xterm-256color', NO_COLOR: '' },
});
ui.onData((data) => emulator.write(data));
const lines = () => Array.from({ length: size.rows }, (_, row) => emulator.buffer.active.getLine(row));
try {
  await shows('Start in worktree');
  await sleep(600);
  ui.write('\x1b');
  await shows('would conflict');
  await shows('Run this command?');
  await sleep(1000);
  fs.writeFileSync(new URL('../docs/screenshot.svg', import.meta.url), draw());
} finally {
  ui.kill('SIGTERM');
  await close();
}

async function shows(text) {
  for (let tries = 0; !lines().some((line) => line.translateToString().includes(text)); tries++) {
    if (tries === 300) throw new Error(`The UI never showed "${text}".`);
    await sleep(100);
  }
}

function draw() {
  const [width, height] = [size.cols * CELL.width + 2 * MARGIN, size.rows * CELL.height + 2 * MARGIN];
  const font = 'font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14"';
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" ${font}>
<title>The list of tasks in Coppice</title>
<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>
${lines()
  .flatMap((line, row) => runsOf(line).map((run) => drawRun(run, row)))
  .filter(Boolean)
  .join('\n')}
</svg>
`;
}

/** Neighbouring cells of one style. */
function runsOf(line) {
  const runs = [];
  for (let column = 0; column < size.cols; column++) {
    const cell = line.getCell(column);
    const colour = (index, usual) => (index < 0 ? usual : (COLOURS[index] ?? COLOURS[index - 8] ?? usual));
    const pair = [colour(cell.getFgColor(), FOREGROUND), colour(cell.getBgColor(), BACKGROUND)];
    const [ink, paper] = cell.isInverse() ? pair.reverse() : pair;
    const style = `fill="${ink}"${cell.isBold() ? ' font-weight="bold"' : ''}${cell.isDim() ? ' opacity=".6"' : ''}`;
    if (runs.at(-1)?.style !== style || runs.at(-1).paper !== paper)
      runs.push({ style, paper, column, cells: [] });
    runs.at(-1).cells.push(cell.getChars() || ' ');
  }
  return runs;
}

function drawRun({ style, paper, column, cells }, row) {
  const x = (offset) => Number((MARGIN + (column + offset) * CELL.width).toFixed(1));
  const y = MARGIN + row * CELL.height;
  const backing = `<rect x="${x(0)}" y="${y}" width="${(cells.length * CELL.width).toFixed(1)}" height="${CELL.height}" fill="${paper}"/>`;
  // Each word is placed by itself, since the reader's font may have other widths.
  const words = [...cells.join('').matchAll(/[!-~]+|\S/g)].map(({ 0: word, index }) => {
    const text = word.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    return `<text x="${x(index)}" y="${y + 14}" ${style}>${text}</text>`;
  });
  return (paper === BACKGROUND ? '' : backing) + words.join('');
}
