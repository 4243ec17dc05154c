import type { Permission } from '@leeway/protocol';
import { LIMITS } from '@leeway/protocol/limits';
import { DEFAULT_PERMISSION } from '@leeway/protocol/permissions';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { sentenceOf } from '../hub/client.js';
import { useLinkedMachines } from '../hub/queries.js';
import { HireFields } from '../settings/hire-fields.js';
import type { Action } from '../ui/action.js';
import { Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { useDraft, useDraftValue, useFormState } from '../ui/drafts.js';
import { Checkbox, Input, Select, TextArea } from '../ui/fields.js';
import { FileButton } from '../ui/file-button.js';
import { Segments } from '../ui/filters.js';
import { Form } from '../ui/form.js';
import { showToast } from '../ui/toasts.js';
import { PRIORITIES, SPARE_HINT } from './priorities.js';
import { backlogSubmission, taskSubmission } from './submissions.js';

export const NEW_TASK: Action = { label: 'New task', icon: Plus, run: () => openDialog(<NewTaskDialog />) };

const KINDS = [
  { value: 'prompt', label: 'Prompt' },
  { value: 'command', label: 'Command' },
  { value: 'backlog', label: 'Backlog' },
];
const PERMISSIONS: Record<Permission, string> = { 'read-only': 'Look only', edit: 'Edit the folder', full: 'Anything' };
const DEFAULT_BACKLOG = 'backlog';
const NOT_BLANK = String.raw`.*\S.*`;

function NewTaskDialog(): ReactNode {
  const draft = useDraft('new task');
  const [kind, setKind] = useDraftValue(draft, 'kind', 'prompt');
  const [worktree] = useDraftValue(draft, 'worktree', 'false');
  const machines = useLinkedMachines();
  const offers = machines.flatMap(({ offer }) => offer ?? []);
  const places = offers.flatMap(({ projects, folders }) => [...projects.map(({ name }) => name), ...folders]);
  const { label, ask, submit } = kind === 'backlog' ? backlogSubmission(machines) : taskSubmission(machines);

  return (
    <Dialog title="New task">
      <Form label="Submit" draft={draft} preview={{ label, ask }} onSubmit={submit}>
        <Segments label="Kind" options={KINDS} value={kind} onChange={setKind} />
        {kind === 'prompt' && <TextArea label="What to do" name="prompt" rows={3} required />}
        {kind === 'command' && <TextArea label="Shell command" name="command" rows={3} spellCheck={false} required />}
        {kind === 'backlog' && <BacklogText />}
        <div className="field-row">
          <Input
            label="Folder or project"
            name="cwd"
            required
            pattern={NOT_BLANK}
            suggestions={places}
            given={places[0]}
          />
          {kind === 'backlog' ? (
            <Input
              label="Backlog’s name"
              hint="An item that it already has is not added again."
              name="name"
              required
              given={DEFAULT_BACKLOG}
            />
          ) : (
            <Input label="Title" name="title" placeholder="Its first words" maxLength={LIMITS.titleCharacters} />
          )}
        </div>
        <div className="field-row">
          <Select label="Priority" hint={SPARE_HINT} name="priority" options={PRIORITIES} given="normal" />
          <Input label="Start time" hint="Leave it empty to start soon." name="notBefore" type="datetime-local" />
        </div>
        {kind !== 'command' && <HireFields />}
        <div className="field-row">
          <Input label="Machine" name="machine" placeholder="Any" suggestions={machines.map(({ name }) => name)} />
          {kind !== 'command' && (
            <Select label="Permission" name="permission" options={PERMISSIONS} given={DEFAULT_PERMISSION} />
          )}
        </div>
        <Checkbox
          label="Give it its own git worktree"
          hint="Its changes come back here, on a branch."
          name="worktree"
        />
        {worktree === 'true' && (
          <Input label="Base commit" hint="A pushed commit’s full id." name="base" placeholder="The machine’s HEAD" />
        )}
      </Form>
    </Dialog>
  );
}

function BacklogText(): ReactNode {
  const { draft } = useFormState();
  const [, setText] = useDraftValue(draft, 'items', '');
  const [, setName] = useDraftValue(draft, 'name', DEFAULT_BACKLOG);

  async function take(file: File): Promise<void> {
    if (file.size > LIMITS.bodyBytes) throw new Error('A backlog can be at most 1 MiB. Split it.');
    const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
    setText(legacyHookDecode(new Uint8Array(await file.arrayBuffer())));
    // As the CLI names it, so that one file is one backlog from either.
    setName(file.name.replace(/(?<=.)\.[^.]*$/, ''));
  }

  return (
    <>
      <TextArea
        label="Tasks"
        hint="A Markdown list, or one JSON object a line."
        name="items"
        rows={5}
        placeholder={'- Fix the login\n- Update the docs'}
        required
      />
      <FileButton
        label="Choose a file…"
        onChoose={(file) => take(file).catch((error: unknown) => showToast('danger', sentenceOf(error)))}
      />
    </>
  );
}
