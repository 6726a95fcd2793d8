import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, ms, percentile, time } from './measure.js';
import { openUi } from './screen.js';

const ROUNDS = 5;
const CHANGED_LINES = 100;
const KEYS = ['j', 'j', 'n', ']', '\x06', 'k', 'j', ' '];
/** The review's title, then a keyword in its colour. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: colours are what it waits for
const HIGHLIGHTED = /viewed[\s\S]*\x1b\[[\d;]*95[\d;]*m(\x1b\[[\d;]+m)*export/;

export async function* review(site) {
  site.generate(1500);
  const sources = site.git('ls-files', 'src').trim().split('\n');
  for (const [files, target] of [
    [100, '300 ms'],
    [1000, '1 s'],
  ]) {
    const name = `review-${files}`;
    const { path } = site.create(name);
    for (const file of sources.slice(0, files)) rewrite(join(path, file));
    const size = `${files} files and ${(files * CHANGED_LINES).toLocaleString('en')} changed lines`;
    const openings = [];
    let screen;
    for (let round = 0; round < ROUNDS; round++) {
      await screen?.close();
      screen = openUi(site);
      await screen.shows(new RegExp(`${files} files`));
      await sleep(1000);
      const shown = screen.shows(HIGHLIGHTED);
      openings.push(await time(() => Promise.all([shown, screen.press('r')])));
    }
    yield [`\`r\` to the first highlighted screen, ${size}`, ms(median(openings)), '', '', target];

    const keysRow = async (where) => [
      `Key to frame in the review, ${files} files, ${where}, 95th percentile`,
      ms(percentile(await pressKeys(screen), 0.95)),
      '',
      '',
      '40 ms',
    ];
    yield keysRow('160×45');
    screen.resize(80, 24);
    await sleep(1000);
    yield keysRow('80×24');
    await screen.close();
    site.coppice('remove', name);
  }
}

async function pressKeys(screen) {
  const delays = [];
  for (let n = 0; n < 120; n++) {
    await sleep(30);
    const shown = screen.shows(/❯/);
    delays.push(await time(() => Promise.all([shown, screen.press(KEYS[n % KEYS.length])])));
  }
  return delays;
}

/** Edits all 40 lines of a generated file and adds 20, none of it committed. */
function rewrite(path) {
  const edited = fs.readFileSync(path, 'utf8').replaceAll('compute(', "await lookUp('cache', ");
  const added = Array.from(
    { length: 20 },
    (_, n) => `export function helper${n}(input: string) { return input.length * ${n}; }\n`,
  );
  fs.writeFileSync(path, edited + added.join(''));
}
