import { slug } from './names.ts';

const MAX_WORDS = 5;
const MAX_LENGTH = 40;

const FILLER = new Set(
  `a an the please can could would you i we me my our us it its this that these those is are be of to in on at by
for from with and or so then should need needs want lets`.split(/\s/),
);

/** "Fix the login redirect" gives `fix-login-redirect`. */
export function nameFromPrompt(prompt: string): string {
  const [firstLine = ''] = prompt.trimStart().slice(0, 400).split('\n');
  const unaccented = firstLine.normalize('NFKD').replace(/[\p{M}'\u2019]/gu, '');
  const words = slug(unaccented, 400).split('-');
  const telling = words.filter((word) => !FILLER.has(word));
  const chosen = (telling.length > 0 ? telling : words).slice(0, MAX_WORDS);
  while (chosen.length > 1 && chosen.join('-').length > MAX_LENGTH) chosen.pop();
  return slug(chosen.join('-'), MAX_LENGTH) || 'task';
}

/** `stem`, then `stem-2` and so on. */
export const numbered = (stem: string) => (tries: number) => ({
  name: tries === 1 ? stem : `${stem}-${tries}`,
});
