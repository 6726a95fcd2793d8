// Bundles the command as scripts, not modules, because only a script's compiled code can be stored.
import fs from 'node:fs';
import { build } from 'esbuild';
import { inkPackages } from './ink.js';
import { lazyUnicode } from './lazy-unicode.js';
import { leanMeow } from './meow.js';

/** Big packages get bundles of their own, which only the commands that use them read. */
const SEPARATE = {
  ink: ['ink', 'ink-table', 'react', 'react/jsx-runtime'],
  mcp: ['@modelcontextprotocol/server', '@modelcontextprotocol/server/stdio'],
  acp: ['@agentclientprotocol/sdk'],
  ws: ['ws'],
};

const asScript = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  minify: true,
  supported: { 'dynamic-import': false },
  define: { 'process.env.NODE_ENV': '"production"', 'import.meta': '__importMeta' },
  banner: { js: '(function (module, require, __importMeta) {' },
  footer: { js: '})' },
  logLevel: 'warning',
  metafile: true,
};

/** Returns the files that went into the bundles. */
export async function buildCommand() {
  const separate = Object.entries(SEPARATE).map(([name, packages]) => {
    const contents = packages.map((id) => `export * as '${id}' from '${id}';`).join('\n');
    return build({
      ...asScript,
      stdin: { contents, resolveDir: '.' },
      outfile: `dist/${name}.js`,
      plugins: [inkPackages, lazyUnicode],
    });
  });
  const main = build({
    ...asScript,
    entryPoints: ['source/cli.ts'],
    outfile: 'dist/main.js',
    plugins: [leanMeow, lazyUnicode, fromSeparateBundles],
  });
  const results = await Promise.all([main, ...separate]);
  for (const name of ['main', ...Object.keys(SEPARATE)]) makeAscii(`dist/${name}.js`);
  fs.writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
  fs.writeFileSync('dist/cli.js', fs.readFileSync('scripts/build/launcher.cjs'), { mode: 0o755 });
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

const fromSeparateBundles = {
  name: 'separate-bundles',
  setup(bundler) {
    const bundleOf = (id) => Object.keys(SEPARATE).find((name) => SEPARATE[name].includes(id));
    bundler.onResolve({ filter: /./, namespace: 'separate' }, ({ path }) => ({ path, external: true }));
    bundler.onResolve({ filter: /^[^.]/ }, ({ path }) => bundleOf(path) && { path, namespace: 'separate' });
    // An importer takes all of `module.exports` for the default export.
    bundler.onLoad({ filter: /./, namespace: 'separate' }, ({ path }) => ({
      contents: `const all = require('./${bundleOf(path)}')['${path}'];
        module.exports = typeof all.default === 'function' ? Object.assign(all.default, all) : all;`,
    }));
  },
};

/** esbuild escapes all but regular expressions. One wide character would double the source's size in memory. */
function makeAscii(path) {
  const asEscape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(/[\x80-\uffff]/g, asEscape));
}
