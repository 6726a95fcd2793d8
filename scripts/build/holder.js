// The holder of a terminal is a bundle of its own: there is one process for each terminal, so it loads nothing else.
import { build } from 'esbuild';

/** Returns the files that went into it. */
export async function buildHolder() {
  const { metafile } = await build({
    entryPoints: ['source/holder/main.ts'],
    outfile: 'dist/holder.js',
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['@lydell/node-pty'],
    define: { 'import.meta.url': '__filename' },
    minify: true,
    legalComments: 'none',
    logLevel: 'warning',
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}
