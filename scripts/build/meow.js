// As it loads, meow prepares to read and check a package.json, which takes longer than a whole listing.
// We hand it ours, so that work is left out.
import { readFileSync } from 'node:fs';

export const leanMeow = {
  name: 'lean-meow',
  setup(bundler) {
    bundler.onLoad({ filter: /meow\/build\/\w+\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8')
        .replace('= requireNormalize();', '= () => {};')
        .replace('= requireLib$1();', '= {};')
        .replace('promisify(execFile);', '')
        .replace('createRequire ? createRequire(import.meta.url) : undefined', 'undefined')
        .replace("import process from 'node:process';", '')
        .replace("import process$1 from 'node:process';", 'const process$1 = process;'),
    }));
  },
};
