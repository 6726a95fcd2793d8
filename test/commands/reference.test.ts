import fs from 'node:fs';
import { expect, test } from 'vitest';
import { SECTIONS } from '../../source/commands/catalog.ts';
import { FLAGS } from '../../source/commands/flags.ts';
import { spell, usageOf } from '../../source/commands/help.ts';
import { DEFAULT_CONFIG } from '../../source/store/config.ts';
import { PROJECT } from '../support/world.ts';

const MARK = '<!-- The rest comes from the command catalogue: "npx vitest run reference -u" rewrites it. -->';

function describeCommand(command) {
  const options = (command.flags ?? [])
    .map((flag) => `- \`${spell(flag)}\`: ${FLAGS[flag].about}.`)
    .join('\n');
  return [`### \`${usageOf(command)}\``, `${command.summary}. Example: \`${command.example}\``, options]
    .filter(Boolean)
    .join('\n\n');
}

test('the command reference is current', async () => {
  const file = `${PROJECT}/docs/commands.md`;
  const [introduction] = fs.readFileSync(file, 'utf8').split(MARK);
  const sections = Object.entries(SECTIONS).flatMap(([title, commands]) => [
    `## ${title}`,
    ...commands.filter(({ hidden }) => !hidden).map(describeCommand),
  ]);
  await expect(`${introduction}${[MARK, ...sections].join('\n\n')}\n`).toMatchFileSnapshot(file);
});

test('every setting is in the manual, with its default', () => {
  const manual = fs.readFileSync(`${PROJECT}/docs/configuration.md`, 'utf8');
  for (const [table, settings] of Object.entries(DEFAULT_CONFIG)) {
    for (const [key, value] of Object.entries(settings ?? {})) {
      expect(manual).toContain(
        `| \`${table}.${key}\` |${value === undefined ? '' : ` \`${JSON.stringify(value)}\``}`,
      );
    }
  }
});

test('every link between pages leads somewhere', () => {
  const pages = [
    'README.md',
    ...fs
      .readdirSync(`${PROJECT}/docs`)
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const broken = pages.flatMap((page) => {
    const links = [...fs.readFileSync(`${PROJECT}/${page}`, 'utf8').matchAll(/\]\((?!https?:)([^)#]+)/g)];
    return links
      .filter(([, target]) => !fs.existsSync(new URL(target, `file://${PROJECT}/${page}`)))
      .map(([, target]) => `${page}: ${target}`);
  });
  expect(broken).toEqual([]);
});
