// What Ink and its dependencies need in order to be bundled with no top-level await.
import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { INK_TABLE, inkTableAsModule } from './ink-table.js';

export const inkPackages = {
  name: 'ink-packages',
  setup(bundler) {
    const rewrite = (filter, edit) =>
      bundler.onLoad({ filter }, ({ path }) => ({ contents: edit(readFileSync(path, 'utf8'), path) }));
    rewrite(INK_TABLE, (_, path) => inkTableAsModule(path));
    // Ink's own canvas spends most of a frame's time on the style of each cell.
    rewrite(
      /ink\/build\/output\.js$/,
      () => `export { default } from ${JSON.stringify(resolve('source/tui/terminal/canvas.ts'))};`,
    );
    // Both waits are for React's developer tools.
    rewrite(/ink\/build\/reconciler\.js$/, (source) =>
      source.replace("await import('./devtools.js')", '').replace('await loadPackageJson()', 'undefined'),
    );
    // Left to itself, Yoga loads an HTTP client to fetch its WebAssembly from a data URL.
    rewrite(/yoga-wasm-base64-esm\.js$/, (source) => source.replace(/(;base64,)[\w+/=]{1000,}/, '$1'));
    rewrite(/yoga-layout\/dist\/src\/index\.js$/, (source, path) => {
      const [, binary] = /;base64,([\w+/=]{1000,})/.exec(
        readFileSync(join(dirname(path), '../binaries/yoga-wasm-base64-esm.js'), 'utf8'),
      );
      return source.replace('await loadYoga()', `(${loadYogaAtOnce})(loadYoga, '${binary}')`);
    });
  },
};

function loadYogaAtOnce(loadYoga, binary) {
  const yoga = {
    instantiateWasm(imports, receive) {
      const instance = new WebAssembly.Instance(
        new WebAssembly.Module(Buffer.from(binary, 'base64')),
        imports,
      );
      receive(instance);
      return instance.exports;
    },
  };
  loadYoga(yoga);
  return yoga;
}
