import type { RawPath } from '../system/raw-path.ts';
import { compare, printPatch } from './diff.ts';
import type { Git } from './git.ts';

/** One file of a diff. A side that does not exist has no mode, and the blob of a file on disk may not be known. */
export type FilePatch = {
  path: RawPath;
  oldPath: RawPath;
  oldMode?: string;
  mode?: string;
  oldBlob?: string;
  blob?: string;
  /** A character for each byte. Absent if the diff was cut off before its end. */
  patch?: string;
};

export type PatchRequest = {
  from: string;
  /** Left out, it means the files on disk. */
  to?: string;
  /** Only these. A byte that is not UTF-8 cannot be in an argument, so its stand-in matches anything. */
  paths?: readonly string[];
  /** Git calls a larger file binary, and does not read it. */
  maxFileBytes: number;
  maxBytes: number;
};

const FILE_START = 'diff --git ';

/** Every changed file, and the patches of as many as fit. */
export async function readFilePatches(git: Git, request: PatchRequest): Promise<FilePatch[]> {
  const format = ['--raw', '-z', '--patch', '--full-index'];
  const { stdout, truncated } = await printPatch(...asked(git, request, format), request.maxBytes);
  const output = stdout.toString('latin1');
  const end = output.indexOf('\0\0');
  // A file that was changed and changed back is listed, but has no patch.
  if (!truncated) return withPatches(output, end, false).filter(({ patch }) => patch !== undefined);
  if (end >= 0) return withPatches(output, end, true);
  const [reader, args] = asked(git, request, ['--raw', '-z']);
  return parseListing((await reader.bytes(args)).toString('latin1'));
}

/** By path. A binary file has none. */
export async function countLinesByFile(git: Git, request: PatchRequest) {
  const [reader, args] = asked(git, request, ['--numstat', '-z']);
  const output = (await reader.bytes(args)).toString('latin1');
  const rows = output.matchAll(/([-\d]+)\t([-\d]+)\t(?:\0[^\0]+\0)?([^\0]+)\0/gy);
  return new Map(
    [...rows].map(([, added, deleted, path = '']) => [
      path,
      { added: Number(added) || 0, deleted: Number(deleted) || 0 },
    ]),
  );
}

function asked(git: Git, { from, to, paths = [], maxFileBytes }: PatchRequest, format: string[]) {
  const patterns = paths.map((path) => `:(top)${path.replace(/[\\*?[]/g, '\\$&').replace(/\ufffd+/g, '*')}`);
  const reader = git.withConfig({
    'core.bigFileThreshold': String(maxFileBytes),
    // Both readers must find the same hunks.
    'diff.indentHeuristic': 'true',
  });
  return [reader, [...compare(from, to, ...format, '-M'), ...patterns]] satisfies [Git, string[]];
}

function withPatches(output: string, end: number, isCutOff: boolean): FilePatch[] {
  if (end < 0) return [];
  const patches = new Map<string, string>();
  let header = '';
  for (const patch of splitIntoFiles(output.slice(end + 2))) {
    header = patch.slice(0, patch.indexOf('\n'));
    // A file that became a link, or the reverse, has two patches under one header.
    patches.set(header, (patches.get(header) ?? '') + patch);
  }
  if (isCutOff) patches.delete(header);
  return parseListing(output.slice(0, end + 1)).map((file) => {
    const patch = patches.get(headerOf(file.oldPath, file.path));
    const hashed = patch && /^index \w+\.\.(\w+)/m.exec(patch)?.[1];
    const blob = file.blob ?? (patch === undefined || !file.mode ? undefined : hashed || file.oldBlob);
    return { ...file, blob, patch };
  });
}

export function splitIntoFiles(patch: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < patch.length; ) {
    const next = patch.indexOf(`\n${FILE_START}`, start) + 1 || patch.length;
    parts.push(patch.slice(start, next));
    start = next;
  }
  return parts;
}

function parseListing(listing: string): FilePatch[] {
  const fields = listing.split('\0');
  const files: FilePatch[] = [];
  for (let at = 0; fields[at]; ) {
    const words = (fields[at++] ?? '').slice(1).split(' ');
    const [oldMode, mode, oldBlob, blob] = words.map((word) => (/^0+$/.test(word) ? undefined : word));
    const oldPath = fields[at++] ?? '';
    const path = words[4]?.startsWith('R') ? (fields[at++] ?? '') : oldPath;
    files.push({ path, oldPath, oldMode, mode, oldBlob, blob });
  }
  return files;
}

const headerOf = (oldPath: RawPath, path: RawPath) =>
  `${FILE_START}${quoted(`a/${oldPath}`)} ${quoted(`b/${path}`)}`;

/** The hunks of a patch, under a header that says only that `path` was edited. */
export function patchOfHunks(path: RawPath, hunks: readonly string[]): Buffer {
  const header = `${headerOf(path, path)}\n--- ${quoted(`a/${path}`)}\t\n+++ ${quoted(`b/${path}`)}\t\n`;
  return Buffer.from(header + hunks.join(''), 'latin1');
}

/** As git writes a name with `core.quotePath` off. */
function quoted(name: RawPath): string {
  const escaped = name.replace(/[^ !#-[\]-~\x80-\xff]/g, (character) => {
    const letter = 'abtnvfr"\\'['\x07\b\t\n\v\f\r"\\'.indexOf(character)];
    return `\\${letter ?? character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  });
  return escaped === name ? name : `"${escaped}"`;
}
