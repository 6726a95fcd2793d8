import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/world.ts';

const PAGES = ['README.md', ...fs.readdirSync(join(PROJECT, 'docs')).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith('.md'),
);
const read = (page) => fs.readFileSync(join(PROJECT, page), 'utf8');
const linksOf = (page) =>
  [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the manual leads somewhere', () => {
  const isBroken = ({ target, anchor }) =>
    !fs.existsSync(join(PROJECT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  expect(
    PAGES.flatMap((page) =>
      linksOf(page)
        .filter(isBroken)
        .map((link) => ({ page, ...link })),
    ),
  ).toEqual([]);
});

test('the README leads to every page', () => {
  const targets = linksOf('README.md').map(({ target }) => target);
  expect(PAGES.filter((page) => !targets.includes(page))).toEqual(['README.md']);
});
