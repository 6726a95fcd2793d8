import chalk from 'chalk';
import { expect, onTestFinished, test } from 'vitest';
import { paint } from '../../../source/tui/text/paint.ts';

test('a code is written only where the style changes, and none is left open', () => {
  const { level } = chalk;
  chalk.level = 2;
  onTestFinished(() => {
    chalk.level = level;
  });
  const on = (text, style) => ({ text, tone: { backgroundColor: 22, ...style } });
  const spans = [
    on('a', { color: 'red' }),
    on('b', { color: 'green', bold: true }),
    on('c', { dimColor: true }),
    'd',
    { text: 'e', tone: 'chosen' },
  ];
  expect(paint(spans, 'dark').replaceAll('\x1b', '')).toBe(
    '[31m[48;5;22ma[1m[32mb[22m[2m[39mc[22m[49md[7me[27m',
  );
});
