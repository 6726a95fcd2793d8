// The one file of stored code: a line of JSON, then the parts that it lists. V8 trusts what it is given, and crashes
// on code that is damaged or from another build of Node, so all of that is checked here.
const fs = require('node:fs');
const { join } = require('node:path');

const NAME = `node-${process.version}-${process.platform}-${process.arch}.code`;
const INDEX_BYTES = 32 * 1024;
const SAMPLE_STEP = 61;

exports.CodeFile = class CodeFile {
  /**
   * It lies beside the bundles, since whoever can write there can change the program anyway. If that folder is
   * not ours alone, as after an install by root, it lies in the state folder, which sandboxes hide.
   */
  static open(bundleFolder, build) {
    const { COPPICE_STATE_DIR, HOME = '' } = process.env;
    const state = (COPPICE_STATE_DIR || '~/.coppice').replace(/^~(?=\/)/, () => HOME || '~');
    const folder = [bundleFolder, state].find(
      (path) => path.startsWith('/') && attempt(() => onlyWeCanWrite(fs.statSync(path))),
    );
    // Two builds of one version of Node differ too.
    const node = attempt(() => fs.statSync(process.execPath));
    return (
      folder && node && new CodeFile(join(folder, NAME), `${build} ${NAME} ${node.size} ${node.mtimeMs}`)
    );
  }

  constructor(path, key) {
    this.path = path;
    this.key = key;
    this.forget();
    Object.assign(
      this,
      attempt(() => readIndex(path, key)),
    );
  }

  forget() {
    this.uses = new Set();
    this.parts = new Map();
  }

  serves(uses) {
    return uses.every((use) => this.uses.has(use));
  }

  codeOf(name) {
    const part = this.parts.get(name);
    if (!part) return undefined;
    const code = attempt(part.read);
    if (code && checksumOf(code) === part.checksum) return code;
    this.forget();
    return undefined;
  }

  /** Adds the scripts' code. Of two writers at once the last wins, and a failure only leaves a start slower. */
  write(scripts, uses) {
    const draft = `${this.path}.${process.pid}`;
    attempt(() => {
      fs.writeFileSync(draft, '', { flag: 'wx', mode: 0o600 });
      for (const use of uses) this.uses.add(use);
      for (const [name, script] of scripts) {
        const code = script.createCachedData();
        this.parts.set(name, { length: code.length, checksum: checksumOf(code), read: () => code });
      }
      const index = JSON.stringify({ key: this.key, uses: [...this.uses], parts: [...this.parts] });
      const codes = [...this.parts.values()].map(({ read }) => read());
      fs.writeFileSync(draft, Buffer.concat([Buffer.from(`${index}\n`), ...codes]));
      fs.renameSync(draft, this.path);
    });
    attempt(() => fs.rmSync(draft, { force: true }));
  }
};

/** The file stays open, so that its parts are this index's even if another process replaces it. */
function readIndex(path, key) {
  const descriptor = fs.openSync(path, fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
  if (!onlyWeCanWrite(fs.fstatSync(descriptor))) return undefined;
  const readAt = (position, length) => {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, length, position));
  };
  const head = readAt(0, INDEX_BYTES);
  let end = head.indexOf('\n') + 1;
  const index = JSON.parse(head.toString('utf8', 0, end));
  if (index.key !== key) return undefined;
  const parts = index.parts.map(([name, { length, checksum }]) => {
    const start = end;
    end += length;
    return [name, { length, checksum, read: () => readAt(start, length) }];
  });
  return { uses: new Set(index.uses), parts: new Map(parts) };
}

const onlyWeCanWrite = ({ uid, mode }) => uid === process.geteuid() && (mode & 0o222) === 0o200;

/** A crash loses whole blocks of a file, so a sample of each will do. Hashing it all takes a twentieth of a listing. */
function checksumOf(code) {
  let sum = code.length;
  for (let at = 0; at < code.length; at += SAMPLE_STEP) sum = Math.imul(sum ^ code[at], 16777619);
  return sum;
}

/** The command works without stored code, whatever is wrong with it. */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}
