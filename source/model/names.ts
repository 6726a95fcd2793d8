import { CoppiceError } from './errors.ts';

const NAME = /^[a-z0-9][a-z0-9-]{0,63}$/;

export function checkName(name: string): string {
  if (NAME.test(name)) return name;
  const suggestion = slug(name, 64);
  throw new CoppiceError(
    'invalid-name',
    `"${name}" is not a valid name: use 1 to 64 lower-case letters, digits and dashes, with no dash first.`,
    suggestion ? `Try "${suggestion}".` : undefined,
  );
}

/** Any text as a valid name, or as '' when it has no letter or digit. */
export function slug(text: string, maxLength: number): string {
  const dashed = text.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return dashed.replace(/^-/, '').slice(0, maxLength).replace(/-$/, '');
}

export const branchFor = (name: string) => `openclaw/${name}`;
export const snapshotRefFor = (id: string) => `refs/openclaw/snapshots/${id}`;
export const pinRefsFor = (id: string) => `refs/coppice/pins/${id}/`;
export const checkpointRefFor = (id: string) => `refs/coppice/checkpoints/${id}`;
export const rescueRefsFor = (label: string) => `refs/coppice/rescued/${label}/`;

/** What a file or folder is called while it is being deleted. */
export const trashNameFor = (uuid: string) => `.coppice-trash-${uuid}`;
export const isTrash = (path: string) => /\/\.coppice-trash-[\w-]{36}$/.test(path);
export const isInTrash = (path: string) => /\/\.coppice-trash-[\w-]{36}(\/|$)/.test(path);

/** A worktree's name for a branch. `tries` counts from 1, for when the first choice is taken. */
export function nameFromBranch(branch: string, tries = 1): string {
  const stem = slug(branch.replace(/^openclaw\//, ''), 60) || 'branch';
  return tries > 1 ? `${stem}-${tries}` : stem;
}
