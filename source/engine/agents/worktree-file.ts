import fs from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isWithin, lstat, realPath } from '../../system/files.ts';

const MAX_LINKS = 40;

/** Whether writing to `path` changes a file of the checkout at `root`, and none of git's own. In doubt, no. */
export function isWorktreeFile(root: string, cwd: string, path: string): boolean {
  // An agent may expand a tilde.
  if (path === '' || path.startsWith('~')) return false;
  const whole = isAbsolute(path) ? path : `${cwd}/${path}`;
  try {
    const top = realPath(root);
    // After a link, `..` leads to one place for the system, and to another for a program that tidies the path first.
    return [whole, resolve(whole)]
      .map(destination)
      .every(
        (real) =>
          real !== top &&
          isWithin(top, real) &&
          !relative(top, real).toLowerCase().split('/').includes('.git'),
      );
  } catch {
    return false;
  }
}

/** Unlike `realpath`, this follows a link whose target does not exist yet, as a write does. */
function destination(path: string): string {
  const ahead = path.split('/');
  let reached = '/';
  let links = 0;
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    reached = join(reached, name);
    if (!lstat(reached)?.isSymbolicLink()) continue;
    if (++links > MAX_LINKS) throw new Error('Too many links');
    const target = fs.readlinkSync(reached);
    ahead.unshift(...target.split('/'));
    reached = isAbsolute(target) ? '/' : dirname(reached);
  }
  return reached;
}
