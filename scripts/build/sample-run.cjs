// Preloaded into a sample run of the command, to store the code that V8 has compiled by its end.
const { writeFileSync } = require('node:fs');

process.on('exit', () => {
  for (const { script, codeFile } of require(process.argv[1]).bundles.values()) {
    writeFileSync(codeFile, script.createCachedData());
  }
});

// With no arguments it is the UI, which needs a terminal and a reason to end.
if (process.argv.length === 2) {
  Object.assign(process.stdin, { isTTY: true, setRawMode: () => process.stdin });
  Object.assign(process.stdout, { isTTY: true, columns: 120, rows: 30 });
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (text, ...rest) => {
    if (String(text).includes('clean')) setImmediate(() => process.emit('SIGTERM'));
    return write(text, ...rest);
  };
}
