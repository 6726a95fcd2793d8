import fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { sourceStack } from '../../source/system/source-stack.ts';
import { World } from '../support/world.ts';

function bundled() {
  const world = new World();
  const root = join(world.root, 'odd (folder)');
  const source = join(root, 'source/fail.ts');
  const outfile = join(root, 'dist/main.js');
  world.write(source, 'type Unused = 1;\n\nexport function fail() {\n  return new Error("no");\n}\n');
  buildSync({ entryPoints: [source], outfile, format: 'cjs', minify: true, sourcemap: 'external' });
  return { outfile, error: createRequire(import.meta.url)(outfile).fail() };
}

test('a frame in a bundle is given as its source line, in causes too', () => {
  const stack = sourceStack(new Error('outer', { cause: bundled().error }));
  expect(stack).toMatch(
    /^Error: outer\n.*\nCaused by: Error: no\n +at \S+ (\[as fail\] )?\(source\/fail\.ts:4:10\)/s,
  );
});

test('a damaged map leaves the stack as it is', () => {
  const { outfile, error } = bundled();
  fs.writeFileSync(`${outfile}.map`, '{');
  expect(sourceStack(error)).toContain(`${outfile}:1:`);
});

test('anything can be thrown, even an error that causes itself', () => {
  const error = new Error('loop');
  error.cause = error;
  expect(sourceStack(error)).not.toContain('Caused by');
  expect(sourceStack('text')).toBe('text');
});
