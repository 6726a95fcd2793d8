// The packages that measure text build Unicode tables as they load, which takes longer than drawing a frame.
import { readFileSync } from 'node:fs';

const MEASURERS = /node_modules\/(string-width|wrap-ansi|slice-ansi|cli-truncate)\/[\w-]+\.js$/;

const onFirstUse = (method, create) =>
  `(() => { let made; return { ${method}: (text) => (made ??= ${create}).${method}(text) }; })()`;

export const lazyUnicode = {
  name: 'lazy-unicode',
  setup(bundler) {
    bundler.onLoad({ filter: MEASURERS }, ({ path }) => ({
      contents: readFileSync(path, 'utf8')
        .replace(/new Intl\.Segmenter\([^)]*\)/g, (create) => onFirstUse('segment', create))
        .replace('/^\\p{RGI_Emoji}$/v', () =>
          onFirstUse('test', String.raw`new RegExp('^\\p{RGI_Emoji}$', 'v')`),
        ),
    }));
  },
};
