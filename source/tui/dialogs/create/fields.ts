import { readLastChoices, saveLastChoice } from '../../../store/last-choices.ts';
import type { Store } from '../../store/store.ts';
import { fullPath } from '../../text/path.ts';
import { Picker, TextField } from '../form/fields.ts';
import { agentField, repositoryFields } from '../form/repository-fields.ts';

const MODES = [
  { value: 'terminal', label: 'live', note: 'its own interface, to attach to' },
  { value: 'headless', label: 'headless', note: 'a transcript, to reply to' },
];

export type TaskFields = ReturnType<typeof taskFields>;

/** The fields of a new task, as last chosen. A repository and its base are remembered for each folder. */
export function taskFields(store: Store) {
  const { host, layout } = store;
  const folder = host.cwd ?? '';
  const choices = readLastChoices(layout.lastChoices);
  const here = choices.find((choice) => choice.folder === folder);
  const last = here ?? choices[0];
  const fields = {
    prompt: new TextField('Prompt', {
      placeholder: 'what to do; with none, only a worktree',
      multiline: true,
    }),
    name: new TextField('Name', { placeholder: 'if left empty, from the prompt or made up' }),
    ...repositoryFields(store, {
      extraBases: store.client.obstacle('worktrees.open') ? [] : [WITH_CHANGES],
      path: here?.repository || undefined,
      base: here?.base,
      mayBeGone: true,
    }),
    branch: new TextField('Branch', { placeholder: 'if left empty, from the name' }),
    agent: agentField(store, 'the default', last?.agent),
    mode: new Picker('Mode', () => MODES, { value: last?.mode ?? 'terminal' }),
  };
  const remember = () =>
    saveLastChoice(layout.lastChoices, {
      folder,
      repository: fields.repository.value && fullPath(fields.repository.value, host),
      base: startOf(fields).baseRef ?? '',
      agent: fields.agent.value,
      mode: fields.mode.value,
    });
  return { ...fields, remember };
}

/** No ref has a space in its name. */
const WITH_CHANGES = { value: 'with changes', label: 'HEAD, moving my uncommitted changes along' };

export function startOf({ base, branch }: { base: Picker; branch: TextField }) {
  const takeChanges = base.value === WITH_CHANGES.value || undefined;
  return {
    baseRef: (!takeChanges && base.value) || undefined,
    branch: branch.value || undefined,
    takeChanges,
  };
}
