// Loaded into the built command with --require. It counts the steps that change something, and strikes at one.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const { effectOf, withoutOptions } = require('./git-effects.cjs');

const { fault, step } = JSON.parse(process.env.COPPICE_TEST_CRASH);
delete process.env.COPPICE_TEST_CRASH;
delete process.env.NODE_OPTIONS;

/** Each with the position of the path that it changes. */
const NEED_SPACE = {
  writeFileSync: 0,
  appendFileSync: 0,
  mkdirSync: 0,
  mkdtempSync: 0,
  openSync: 0,
  copyFileSync: 1,
  symlinkSync: 1,
  linkSync: 1,
};
const NEED_NONE = { renameSync: 1, rmSync: 0, rmdirSync: 0, unlinkSync: 0, chmodSync: 0 };
const NO_STEP = /\/locks(\/|$)|\/events\.jsonl/;
/** Nothing reads these, so dying among them is like dying just after them. */
const PRIVATE = /\/scratch(\/|$)|\.draft$|\/trash$|\/coppice-[\w-]{36}\/(?!gitdir$)/;

let count = 0;
let isFull = false;
let isSameTurn = false;
let isInside = false;

/** Whether to strike now. */
function reaches(what, { needsSpace, isPrivate }) {
  if (fault === 'full' ? !needsSpace : isPrivate) return false;
  if (fault === 'interrupt') {
    // A signal is only heard between turns of the event loop.
    if (isSameTurn) return false;
    isSameTurn = true;
    setImmediate(() => {
      isSameTurn = false;
    });
  }
  if (++count !== step) return false;
  fs.writeSync(2, `\nstruck at: ${what}\n`);
  return true;
}

function strike() {
  if (fault === 'full') isFull = true;
  else process.kill(process.pid, fault === 'kill' ? 'SIGKILL' : 'SIGINT');
}

function changesSomething(name, path, [, second]) {
  if (name === 'openSync') return /^w/.test(second);
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (name === 'mkdirSync') return !stats;
  if (name === 'chmodSync') return (stats?.mode & 0o7777) !== (second & 0o7777);
  return /^(rm|unlink)/.test(name) ? stats !== undefined : true;
}

function before(name, path, args) {
  if (typeof path === 'number' || !changesSomething(name, path, args)) return;
  const needsSpace = name in NEED_SPACE;
  const isHit =
    !NO_STEP.test(path) && reaches(`${name} ${path}`, { needsSpace, isPrivate: PRIVATE.test(path) });
  // The worst moment for a write is after the file has been emptied.
  if (name === 'writeFileSync' && (isFull || (isHit && fault !== 'interrupt')))
    fs.writeFileSync(path, '', args[2]);
  if (isHit) strike();
  if (!isFull || !needsSpace) return;
  const message = `ENOSPC: no space left on device, ${name} '${path}'`;
  throw Object.assign(new Error(message), { code: 'ENOSPC', syscall: name });
}

function watch(original, name, position) {
  return (...args) => {
    // Node's file functions call one another.
    if (isInside) return original(...args);
    isInside = true;
    try {
      before(name, args[position], args);
      return original(...args);
    } finally {
      isInside = false;
    }
  };
}

for (const [name, position] of Object.entries({ ...NEED_SPACE, ...NEED_NONE })) {
  fs[name] = watch(fs[name], name, position);
}
fs.promises.copyFile = watch(fs.promises.copyFile, 'copyFileSync', 1);

const { spawn } = childProcess;
childProcess.spawn = (program, args, options) => {
  const isGit = program === 'git';
  const command = (isGit ? withoutOptions(args) : args).join(' ');
  const effect = isGit ? effectOf(command) : 'none';
  if (!effect) fs.writeSync(2, `\nunknown to the sweep: git ${command}\n`);
  const isVisible = isGit
    ? effect === 'visible' || (effect === 'index' && !options.env.GIT_INDEX_FILE)
    : !/^-c .* coppice-(trash|lifeline) /s.test(command);
  const needsSpace = effect !== 'none';
  if (reaches(`${program} ${command}`, { needsSpace, isPrivate: !isVisible })) {
    // By then the child has its input, and it outlives us.
    if (fault === 'kill') setImmediate(strike);
    else strike();
  }
  return isFull && needsSpace
    ? spawn('/bin/sh', ['-c', 'echo "fatal: No space left on device" >&2; exit 128'], options)
    : spawn(program, args, options);
};

require('node:module').syncBuiltinESMExports();
