import type { Permission } from '@leeway/protocol';
import { LIMITS } from '@leeway/protocol/limits';
import { DEFAULT_PERMISSION } from '@leeway/protocol/permissions';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { askingOnce, hub } from '../hub/client.js';
import { useLinkedMachines } from '../hub/queries.js';
import { HireFields } from '../settings/hire-fields.js';
import { taskPath } from '../shell/destinations.js';
import type { Action } from '../ui/action.js';
import { Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { useDraft, useDraftValue } from '../ui/drafts.js';
import { Checkbox, Input, Select, TextArea } from '../ui/fields.js';
import { Segments } from '../ui/filters.js';
import { Form } from '../ui/form.js';
import { rememberTasks } from './known-tasks.js';
import { PlacementAnswer } from './placement-answer.js';
import { PRIORITIES, SPARE_HINT } from './priorities.js';
import { type TaskFields, taskRequest } from './task-fields.js';

export const NEW_TASK: Action = { label: 'New task', icon: Plus, run: () => openDialog(<NewTaskDialog />) };

const KINDS = [
  { value: 'prompt', label: 'Prompt' },
  { value: 'command', label: 'Command' },
];
const PERMISSIONS: Record<Permission, string> = { 'read-only': 'Look only', edit: 'Edit the folder', full: 'Anything' };

function NewTaskDialog(): ReactNode {
  const draft = useDraft('new task');
  const [kind, setKind] = useDraftValue(draft, 'kind', 'prompt');
  const [worktree] = useDraftValue(draft, 'worktree', 'false');
  const machines = useLinkedMachines();
  const offers = machines.flatMap(({ offer }) => offer ?? []);
  const places = offers.flatMap(({ projects, folders }) => [...projects.map(({ name }) => name), ...folders]);

  async function submit(fields: TaskFields): Promise<void> {
    const task = await hub.submitTask(taskRequest(fields, machines));
    rememberTasks([task]);
    navigate(taskPath(task.id));
  }

  async function ask(fields: TaskFields): Promise<ReactNode> {
    return <PlacementAnswer placement={await askingOnce().dryRun(taskRequest(fields, machines))} />;
  }

  return (
    <Dialog title="New task">
      <Form label="Submit" draft={draft} preview={{ label: 'Where would it go?', ask }} onSubmit={submit}>
        <Segments label="Kind" options={KINDS} value={kind} onChange={setKind} />
        <TextArea label={kind === 'prompt' ? 'What to do' : 'Shell command'} name={kind} rows={3} required />
        <div className="field-row">
          <Input
            label="Folder or project"
            name="cwd"
            required
            pattern=".*\S.*"
            suggestions={places}
            given={places[0]}
          />
          <Input label="Title" name="title" placeholder="Its first words" maxLength={LIMITS.titleCharacters} />
        </div>
        <div className="field-row">
          <Select label="Priority" hint={SPARE_HINT} name="priority" options={PRIORITIES} given="normal" />
          <Input label="Start time" hint="Leave it empty to start soon." name="notBefore" type="datetime-local" />
        </div>
        {kind === 'prompt' && <HireFields />}
        <div className="field-row">
          <Input label="Machine" name="machine" placeholder="Any" suggestions={machines.map(({ name }) => name)} />
          {kind === 'prompt' && (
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
