// Compiling is most of a short command's time, so V8's code is kept from one command to the next.
const fs = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');
const { CodeFile } = require('./code-file.cjs');

/** V8 discards code that has not run for a while, so a long-lived process cannot wait until it ends. */
const STARTED_MS = 5000;
const LISTINGS = ['list', 'path', 'complete', 'status'];

/** Gives a function that compiles a bundle in `folder`, from stored code if there is any for this `build`. */
exports.compilerFor = (folder, build) => {
  const file = CodeFile.open(folder, build);
  const { purpose, uses } = describe(process.argv.slice(2));
  const scripts = new Map();
  let isLacking = false;

  // V8 compiles a function when it is first called, so each new use of the command has code to add.
  const store = () => {
    if (process.exitCode || (!isLacking && file.serves(uses))) return;
    isLacking = false;
    file.write(scripts, uses);
  };
  if (file) {
    process.on('exit', store);
    setTimeout(store, STARTED_MS).unref();
  }

  return (name) => {
    const filename = join(folder, `${name}.js`);
    const part = `${name} ${purpose}`;
    const cachedData = file?.codeOf(part);
    const script = new Script(fs.readFileSync(filename, 'utf8'), { filename, cachedData });
    if (script.cachedDataRejected) file.forget();
    isLacking ||= !cachedData || script.cachedDataRejected;
    scripts.set(part, script);
    return script;
  };
};

/**
 * Stored code takes time to load too, so listing and the UI each have their own. The uses are the command's word,
 * alone and with each option, and hold no text of the user's.
 */
function describe(argv) {
  const args = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined);
  const options = args.filter((arg) => /^--[a-z-]+$/.test(arg));
  // After any other option it might be that option's value.
  const word = args.find((arg) => arg !== '--json')?.match(/^[a-z][a-z-]*$/)?.[0] ?? '';
  const purpose = word === '' ? 'ui' : LISTINGS.includes(word) ? 'list' : 'work';
  return { purpose, uses: ['', ...options].map((option) => `${word} ${option}`) };
}
