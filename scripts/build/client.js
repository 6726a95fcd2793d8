import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';

/** The package's export: the gateway client, and its types. */
export async function buildClient() {
  const entry = 'source/gateway/index.ts';
  await build({
    entryPoints: [entry],
    outfile: 'dist/client.mjs',
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    target: 'node20',
  });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'scripts/build/tsconfig.json'], {
    stdio: ['ignore', 2, 2],
  });
  fs.writeFileSync('dist/types/package.json', '{ "type": "module" }\n');

  // The compiler describes all that the sources import, but only what the declarations import is needed.
  const needed = new Set(['dist/types/gateway/index.d.ts']);
  for (const file of needed) {
    const text = fs.readFileSync(file, 'utf8').replace(/(["']\.{1,2}\/[^"']+)\.ts(["'])/g, '$1.js$2');
    fs.writeFileSync(file, text);
    for (const [, path] of text.matchAll(/["'](\.{1,2}\/[^"']+)\.js["']/g))
      needed.add(join(dirname(file), `${path}.d.ts`));
  }
  for (const name of fs.readdirSync('dist/types', { recursive: true })) {
    if (name.endsWith('.d.ts') && !needed.has(join('dist/types', name))) fs.rmSync(join('dist/types', name));
  }
}
