import type { ScreenRule } from '../../../model/agent-report.ts';

// How each program looks, for where it sends no status sequence. The first rule that matches decides.

/** A list of choices with a cursor on one. It comes last, since an earlier prompt can look the same. */
const CHOICES: ScreenRule = { state: 'waiting', pattern: '^[ │]*[❯›●] \\d+\\. ' };

/** The end of a line, and whole lines, where opencode's sidebar may have text. */
const [BESIDE, BETWEEN] = ['(?: {8,}.*)?\\n', '(?: {40,}.*\\n)*'];
const OPENCODE_ERROR = [
  // A block of one paragraph, with no tool's heading,
  `(?<!^  ┃  \\S.*\\n)^  ┃${BESIDE}  ┃  (?![$#←→])(\\S+(?: \\S+)*)(?:  .*| ?)\\n(?:  ┃  \\S.*\\n)*  ┃${BESIDE}${BETWEEN}`,
  // and then the last footer, with neither a duration nor "interrupted".
  ' +▣ [^·\\n]+·[^·\\n]+$(?![^]*▣)',
].join('');

export const SCREEN_RULES: Record<string, ScreenRule[]> = {
  claude: [
    { state: 'running', pattern: 'esc to interrupt', where: 2 },
    {
      state: 'waiting',
      pattern: '[Ee]sc to (cancel|close|exit|go back)|[Ee]nter to (confirm|continue|select)',
      where: 1,
    },
    { state: 'idle', pattern: '─$\\n[❯>!](\\s|$)' },
    CHOICES,
  ],
  codex: [
    {
      state: 'waiting',
      pattern: 'esc (to )?(back|cancel|close|go back)|enter (to )?(confirm|continue|select)',
      where: 1,
    },
    { state: 'running', pattern: 'esc to interrupt\\)', where: 8 },
    { state: 'idle', pattern: '\\? for shortcuts|context left|─$\\n›(\\s|$)', where: 8 },
    CHOICES,
  ],
  gemini: [
    { state: 'waiting', pattern: '^✋', where: 'title' },
    // A dialog is a box in place of the prompt.
    { state: 'waiting', pattern: '^ *│ +● +\\d+\\. [^]*^ *╰─+╯(?![^]*^ [>!*] )' },
    { state: 'waiting', pattern: '\\(Press Esc to close\\)|Esc to (cancel|close|exit)\\)? *│', where: 6 },
    { state: 'running', pattern: '^[✦⏲]', where: 'title' },
    { state: 'running', pattern: '\\(esc to cancel, \\d', where: 10 },
    { state: 'idle', pattern: '^[ │]*[>!*] +Type your message|^ [>!*] [^]*^ workspace \\(', where: 12 },
    // With no answer after it, and no prompt but the one being written.
    { state: 'failed', pattern: '^✕ \\[API Error: (.*?)\\]? *$(?![^]*^(✦| > [^]*^ [>!*] ))' },
  ],
  opencode: [
    { state: 'waiting', pattern: 'enter (confirm|submit|toggle)|esc dismiss', where: 4 },
    // The corner of every menu.
    { state: 'waiting', pattern: '\\S {8,}esc( {2}|$)' },
    { state: 'running', pattern: 'esc (again to )?interrupt', where: 3 },
    { state: 'idle', pattern: '^ *╹▀▀' },
    { state: 'failed', pattern: OPENCODE_ERROR },
  ],
};

/** For any program: a question on its last line. */
export const YES_OR_NO: ScreenRule = {
  state: 'waiting',
  pattern: '([\\[(][Yy](es)?/[Nn]o?(/\\S+)?[\\])]|\\(Y\\)es/\\(N\\)o.*)[ :?]*$',
  where: 1,
};
