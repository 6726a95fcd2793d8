import type { Found, MergeMethod } from '../model/pull-request.ts';

/** A repository on a forge. `path` is such as "acme/shop". */
export type Project = { host: string; path: string };

/** A branch, and the path of the project that has it. */
export type Head = { branch: string; project: string };

export type Wanted = { branches: string[]; numbers: number[] };
export type NewPullRequest = { head: Head; base: string; title: string; body: string; draft: boolean };

export type FailedCheck = { name: string; url?: string; log: string };
export type Thread = { place?: string; comments: { author: string; text: string }[] };
/** `isPartial` says that the forge has more than was read. */
export type Feedback = { checks: FailedCheck[]; threads: Thread[]; isPartial: boolean };

/** One project's pull requests. Every call starts the user's own program, which alone knows the credential. */
export interface Forge {
  /** In one request, newest first. A branch's name also finds those of other people's forks. */
  list(wanted: Wanted): Promise<Found[]>;
  /** The number of the one that is open for exactly this branch. */
  findOpen(head: Head): Promise<number | undefined>;
  create(pull: NewPullRequest): Promise<number>;
  markReady(number: number): Promise<void>;
  /** The forge refuses unless `commit` is still the head. With no method, the project's settings choose. */
  merge(number: number, commit: string, method?: MergeMethod): Promise<void>;
  feedback(number: number): Promise<Feedback>;
}

export const MAX_PAGES = 10;
/** Each log is a request. */
export const MAX_LOGS = 5;

export const isSamePath = (one = '', other = '') => one !== '' && one.toLowerCase() === other.toLowerCase();
