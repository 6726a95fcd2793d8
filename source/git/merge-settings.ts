import type { GitConfig } from './config.ts';

/** What git's config says of a merge into one branch. */
export type MergeSettings = {
  fastForward: 'allowed' | 'never' | 'only';
  squash: boolean;
  verifySignatures: boolean;
  /** The key to sign with, where an empty one is the user's default. */
  signWith: string | undefined;
  signOff: boolean;
  /** Whether the hooks that can refuse a merge commit run. */
  verify: boolean;
  /** How many subjects a merge commit lists. */
  log: number;
  strategyOptions: string[];
  /** Settings that only `git merge` itself can follow. */
  unsupported: string[];
};

const DEFAULT_LOG = 20;

const SWITCHES = new Map<string, Partial<MergeSettings>>([
  ['--ff', { fastForward: 'allowed' }],
  ['--no-ff', { fastForward: 'never' }],
  ['--ff-only', { fastForward: 'only' }],
  ['--squash', { squash: true }],
  ['--no-squash', { squash: false }],
  ['--verify-signatures', { verifySignatures: true }],
  ['--no-verify-signatures', { verifySignatures: false }],
  ['--no-gpg-sign', { signWith: undefined }],
  ['--signoff', { signOff: true }],
  ['--no-signoff', { signOff: false }],
  ['--verify', { verify: true }],
  ['--no-verify', { verify: false }],
  ['--log', { log: DEFAULT_LOG }],
  ['--no-log', { log: 0 }],
]);

/** These ask for what is done anyway, or concern only git's output, its editor or a conflicted checkout. */
const NO_EFFECT =
  /^(-[neqv]|--commit|--(no-)?(edit|stat|summary|quiet|verbose|progress|autostash|rerere-autoupdate)|(-s|--strategy=)(ort|recursive))$/;

export function mergeSettings(config: GitConfig, branch: string): MergeSettings {
  const ff = config.get('merge.ff') ?? '';
  const strategy = config.get('pull.twohead') ?? 'ort';
  const settings: MergeSettings = {
    fastForward: ff === 'only' ? 'only' : /^(false|no|off|0)$/i.test(ff) ? 'never' : 'allowed',
    squash: false,
    verifySignatures: config.isTrue('merge.verifysignatures'),
    signWith: config.isTrue('commit.gpgsign') ? '' : undefined,
    signOff: false,
    verify: true,
    log: Number(config.get('merge.log')) || (config.isTrue('merge.log') ? DEFAULT_LOG : 0),
    strategyOptions: [],
    unsupported: NO_EFFECT.test(`-s${strategy}`) ? [] : [`pull.twohead=${strategy}`],
  };
  for (const option of splitOptions(config.get(`branch.${branch}.mergeoptions`) ?? '')) {
    const valueAfter = (name: RegExp) => (name.test(option) ? option.replace(name, '') : undefined);
    const key = valueAfter(/^(-S|--gpg-sign(=|$))/);
    const log = valueAfter(/^--log=(?=\d+$)/);
    const strategyOption = valueAfter(/^(-X|--strategy-option=)/);
    if (SWITCHES.has(option)) Object.assign(settings, SWITCHES.get(option));
    else if (key !== undefined) settings.signWith = key;
    else if (log) settings.log = Number(log);
    else if (strategyOption) settings.strategyOptions.push(strategyOption);
    else if (!NO_EFFECT.test(option)) settings.unsupported.push(option);
  }
  return settings;
}

/** Splits at spaces outside quotes, and joins each option with its value. */
function splitOptions(line: string): string[] {
  const joined = line.replace(/(?<!\S)(-[sX])\s+/g, '$1').replace(/(--strategy(-option)?)\s+/g, '$1=');
  return (joined.match(/("[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/["']/g, ''));
}
