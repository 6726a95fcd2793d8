// ink-table requires Ink, which Node can only import. The build joins them by bundling. Here `require` is
// handed the Ink that was imported, so that both packages run as they were published.
import { createRequire } from 'node:module';
import * as ink from 'ink';

const require = createRequire(import.meta.url);
require.cache[require.resolve('ink')] = { exports: ink, loaded: true };

export default require('ink-table').default;
