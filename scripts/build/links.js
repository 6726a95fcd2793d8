// A script cannot hold an import statement, so what lies outside a bundle is reached through the launcher.
// Each link runs when the first module that imports it does, so a command loads only what it needs.
import { isBuiltin } from 'node:module';

/** Links Node's own modules, and the packages that `bundles` says are in another bundle. */
export const linkTo = (bundles) => ({
  name: 'links',
  setup(bundler) {
    const bundleOf = (id) => Object.keys(bundles).find((name) => bundles[name].includes(id));
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind }) => {
      if (bundleOf(path)) return { path, namespace: 'link' };
      if (!isBuiltin(path) || kind === 'require-call') return undefined;
      return { path: path.replace(/^(node:)?/, 'node:'), namespace: 'link' };
    });
    bundler.onLoad({ filter: /./, namespace: 'link' }, async ({ path }) => {
      const isOwn = isBuiltin(path);
      const all = isOwn ? `require('${path}')` : `(await __loadBundle('${bundleOf(path)}'))['${path}']`;
      // Pure, so that only the names in use are read: some of Node's are getters that load further modules.
      const exports = (await namesIn(path)).map((name, n) => {
        const value = isOwn && name === 'default' ? 'all' : `/* @__PURE__ */ Reflect.get(all, '${name}')`;
        return `const _${n} = ${value}; export { _${n} as '${name}' };`;
      });
      return { contents: [`const all = ${all};`, ...exports].join('\n') };
    });
  },
});

/** Node cannot load ink-table, which requires Ink though Ink can only be imported. Bundled together they work. */
const namesIn = async (id) => (id === 'ink-table' ? ['default'] : Object.keys(await import(id)));

/** Ink's optional peer is not installed. With DEV=true Ink asks for it, and goes on if it gets Node's error. */
export const withoutDevtools = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onResolve({ filter: /^react-devtools-core$/ }, ({ path }) => ({ path, namespace: 'absent' }));
    bundler.onLoad({ filter: /./, namespace: 'absent' }, ({ path }) => ({
      contents: `throw Object.assign(new Error('Cannot find ${path}'), { code: 'ERR_MODULE_NOT_FOUND' });
        export default undefined;`,
    }));
  },
};
