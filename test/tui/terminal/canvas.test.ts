import { expect, test } from 'vitest';
import Canvas from '../../../source/tui/terminal/canvas.ts';

test('text lands on its cells, after wide and joined characters too, and keeps its style', () => {
  const canvas = new Canvas({ width: 12, height: 2 });
  canvas.write(0, 0, '日本👩‍💻e\u0301\n\x1b[31mred\x1b[39m!', { transformers: [] });
  canvas.write(8, 0, ' \n \n ', { transformers: [(_, row) => `|${row}`] });
  expect(canvas.get()).toEqual({ output: '日本👩‍💻e\u0301 |0\n\x1b[31mred\x1b[0m!    |1', height: 2 });
});
