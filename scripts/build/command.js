// Bundles the command as scripts, because Node 20 can store a script's compiled code but not a module's.
// What the source imports with `import()` stays lazy: the bundle runs it on first use.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { build } from 'esbuild';
import { linkTo, withoutDevtools } from './links.js';

/** Big packages get bundles of their own, which only the commands that use them read. Each loads in order. */
const SEPARATE = {
  ink: ['react', 'react/jsx-runtime', 'ink', 'ink-table', 'chalk'],
  mcp: ['@modelcontextprotocol/server', '@modelcontextprotocol/server/stdio'],
  acp: ['@agentclientprotocol/sdk'],
  ws: ['ws'],
};

const asScript = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Only this format allows Ink's top-level await. With no import or export left, it fits in a function.
  format: 'esm',
  banner: { js: '(async function (require, __importMeta, __loadBundle, __exports) {"use strict";' },
  footer: { js: '})' },
  define: { 'process.env.NODE_ENV': '"production"', 'import.meta': '__importMeta' },
  minify: true,
  legalComments: 'none',
  sourcemap: 'external',
  sourcesContent: false,
  logLevel: 'warning',
  metafile: true,
};

/** Returns the files that went into the bundles. */
export async function buildCommand() {
  const separate = Object.entries(SEPARATE).map(([name, packages]) => {
    const lines = packages.map((id, n) => `import * as _${n} from '${id}'; __exports['${id}'] = _${n};`);
    return build({
      ...asScript,
      stdin: { contents: lines.join('\n'), resolveDir: '.' },
      outfile: `dist/${name}.js`,
      plugins: [linkTo({}), withoutDevtools],
    });
  });
  const main = build({
    ...asScript,
    entryPoints: ['source/cli.ts'],
    outfile: 'dist/main.js',
    plugins: [linkTo(SEPARATE)],
  });
  const results = await Promise.all([main, ...separate]);
  await buildLauncher(['main', ...Object.keys(SEPARATE)]);
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

async function buildLauncher(bundles) {
  const hash = createHash('sha256');
  for (const name of bundles) hash.update(fs.readFileSync(`dist/${name}.js`));
  const { engines } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  const facts = { id: hash.digest('hex'), oldestNode: /[\d.]+/.exec(engines.node)[0] };
  fs.writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
  await build({
    entryPoints: ['scripts/build/launcher.cjs'],
    outfile: 'dist/cli.js',
    bundle: true,
    platform: 'node',
    // A Node that is too old must get as far as being told so.
    target: 'node12',
    define: { BUILD: JSON.stringify(facts) },
  });
}
