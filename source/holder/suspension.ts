import { detachKeyPattern } from '../model/terminal/detach-key.ts';

const SUSPEND_KEY = detachKeyPattern('ctrl-z');
/** A program first puts its terminal back, and a busy one takes longer over that. */
const RESUME_AFTER_MS = [300, 1500, 5000];

/** Ctrl-Z makes an agent wait for a shell's `fg`, and there is no shell. So it is told to go on. */
export function resumingAfterSuspend(resume: () => void): (input: Buffer) => void {
  let timers: NodeJS.Timeout[] = [];
  return (input) => {
    if (!SUSPEND_KEY.test(input.toString('latin1'))) return;
    for (const timer of timers) clearTimeout(timer);
    timers = RESUME_AFTER_MS.map((delay) => setTimeout(resume, delay));
  };
}
