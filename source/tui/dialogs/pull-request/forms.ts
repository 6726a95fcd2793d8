import type { CallOptions } from '../../../api/client.ts';
import type { Params } from '../../../api/methods.ts';
import { CoppiceError } from '../../../model/errors.ts';
import type { Proposal } from '../../../model/pull-request.ts';
import { describeCreation } from '../../../model/pull-request-text.ts';
import { count } from '../../../model/text.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { runJob } from '../../actions/run-job.ts';
import type { Store } from '../../store/store.ts';
import { Picker, TextField } from '../form/fields.ts';
import { Form } from '../form/index.tsx';

const STATES = [{ value: 'ready for review' }, { value: 'draft' }];

export function askToOpen(store: Store, { id, name }: WorktreeRecord, proposal: Proposal): void {
  const { where, uncommitted } = proposal;
  const title = new TextField('Title', { value: proposal.title });
  const body = new TextField('Body', {
    value: proposal.body,
    multiline: true,
    placeholder: 'ctrl-j starts a new line',
  });
  const into = new TextField('Into', { value: proposal.base });
  const state = new Picker('State', () => STATES, { value: 'ready for review' });
  const commit = uncommitted > 0 ? [new TextField('Commit', { value: proposal.title })] : [];
  const fields = [title, body, into, state, ...commit];
  const committing = uncommitted > 0 ? `commits ${count(uncommitted, 'file')}, ` : '';
  const form = new Form(store, {
    title: `New pull request for ${name}`,
    intro: `This ${committing}pushes the branch, and opens it on ${where}.`,
    fields,
    verb: 'open',
    check() {
      expectFilled([title, into, ...commit]);
      return `Opening a pull request for ${name}`;
    },
    send(options) {
      const wording = { title: title.value, body: body.value, commit: commit[0]?.value };
      return send(store, { id, ...wording, into: into.value, draft: state.value === 'draft' }, options);
    },
  });
  store.dialogs.open(form);
}

/** Pushes to the open pull request. Only uncommitted work needs a question. */
export function askToUpdate(store: Store, { id, name }: WorktreeRecord, { uncommitted }: Proposal): void {
  const label = `Pushing ${name}`;
  if (uncommitted === 0) {
    void runJob(store, label, (options) => send(store, { id, onlyUpdate: true }, options));
    return;
  }
  const message = new TextField('Message', { multiline: true });
  const form = new Form(store, {
    title: `Commit ${count(uncommitted, 'file')} in ${name}, and push`,
    fields: [message],
    verb: 'commit and push',
    check() {
      expectFilled([message]);
      return label;
    },
    send: (options) => send(store, { id, onlyUpdate: true, commit: message.value }, options),
  });
  store.dialogs.open(form);
}

async function send({ client }: Store, params: Params<'pullRequests.create'>, options: CallOptions) {
  return describeCreation(await client.call('pullRequests.create', params, options));
}

function expectFilled(fields: TextField[]): void {
  const empty = fields.find(({ value }) => !value);
  if (empty) throw new CoppiceError('usage', `${empty.label} must not be empty.`);
}
