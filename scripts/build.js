// Bundles source/ into dist/. Each front end is a chunk of its own, loaded only when it is used.
import { chmod, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { INK_TABLE, inkTableAsModule } from './ink-table.js';

const inkPackages = {
  name: 'ink-packages',
  setup(bundler) {
    bundler.onLoad({ filter: INK_TABLE }, ({ path }) => ({ contents: inkTableAsModule(path) }));
    // Ink loads this only for React's developer tools, which are not installed.
    bundler.onLoad({ filter: /ink\/build\/devtools\.js$/ }, () => ({ contents: '' }));
  },
};

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: ['source/cli.ts'],
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minifySyntax: true,
  minifyWhitespace: true,
  define: { 'process.env.NODE_ENV': '"production"' },
  // Bundled CommonJS packages still require Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [inkPackages],
  logLevel: 'warning',
});
await chmod('dist/cli.js', 0o755);
