// The demo's agent in a terminal. It acts out the story's script for a prompt, and reports its state as real ones do.
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import chalk from 'chalk';
import { play } from '../../fixtures/agents/script.js';
import { scriptFor } from './story.js';

const keyboard = createInterface({ input: process.stdin, output: process.stdout });
const typed = entries()[Symbol.asyncIterator]();
const report = (state) => process.stdout.write(`\x1b]7501;state=${state}\x1b\\`);

const agent = {
  say: (text) => console.log(`${chalk.cyan('●')} ${text}\n`),
  act: (title) => console.log(`${chalk.green('●')} ${chalk.dim(title)}\n`),
  steps: {
    async ask(command) {
      console.log(`${chalk.yellow('Run this command?')}\n\n  ${chalk.bold(command)}\n`);
      report('blocked:kind=permission');
      const answer = await readLine(chalk.yellow('Yes or no? [Y/n] '));
      report('working');
      if (/^n/i.test(answer)) throw new Error('I have not run it.');
    },
  },
};

console.log(chalk.dim('A scripted agent, standing in for yours. ctrl-q goes back to the list.\n'));
let [prompt] = process.argv.slice(2);
if (prompt) console.log(`${chalk.bold('>')} ${prompt}\n`);
else report('idle');
for (; ; prompt = '') {
  while (!prompt) prompt = await readLine(chalk.bold('> '));
  report('working');
  await play(scriptFor(prompt), agent).catch(({ message }) => agent.say(message));
  report('done');
}

/** What is entered. A paste of several lines, such as a review's comments, is one entry. */
function entries() {
  const entered = new PassThrough({ objectMode: true });
  const lines = [];
  let isPasting = false;
  process.stdout.write('\x1b[?2004h');
  process.stdin.on('keypress', (_, { name }) => {
    if (name?.startsWith('paste-')) isPasting = name === 'paste-start';
  });
  keyboard.on('line', (line) => {
    lines.push(line);
    if (!isPasting) entered.write(lines.splice(0).join('\n'));
  });
  keyboard.on('close', () => entered.end());
  return entered;
}

async function readLine(question) {
  keyboard.setPrompt(question);
  keyboard.prompt();
  const { value, done } = await typed.next();
  if (done) process.exit();
  console.log();
  return value.trim();
}
