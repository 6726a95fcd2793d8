// ink-table is CommonJS and requires Ink, which can only be imported. The bundle and the tests both load it
// through this wrapper, which imports its dependencies for it.
import { readFileSync } from 'node:fs';

export const INK_TABLE = /ink-table\/dist\/index\.js$/;

export function inkTableAsModule(path) {
  return `import * as ink from 'ink';
import hash from 'object-hash';
import react from 'react';
const exported = {};
((exports, require) => {
${readFileSync(path, 'utf8').replace(/^\/\/# sourceMappingURL.*/m, '')}
})(exported, (name) => ({ ink, react, 'object-hash': hash })[name]);
export default exported.default;
export const { Cell, Header, Skeleton } = exported;`;
}
