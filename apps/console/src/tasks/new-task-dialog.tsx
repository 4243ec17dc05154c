import type { HarnessName, Permission, Placement, TaskRequest } from '@leeway/protocol';
import { LIMITS } from '@leeway/protocol/limits';
import { DEFAULT_PERMISSION } from '@leeway/protocol/permissions';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { hub } from '../hub/client.js';
import { machinesQuery } from '../hub/queries.js';
import { HireFields } from '../settings/hire-fields.js';
import { taskPath } from '../shell/destinations.js';
import type { Action } from '../ui/action.js';
import { Button } from '../ui/button.js';
import { closeDialog, Dialog, openDialog } from '../ui/dialog.js';
import { Checkbox, Input, Select, TextArea } from '../ui/fields.js';
import { Segments } from '../ui/filters.js';
import { type Filled, Form } from '../ui/form.js';
import { Candidates } from './candidates.js';
import { rememberTasks } from './known-tasks.js';

export const NEW_TASK: Action = { label: 'New task', icon: Plus, run: () => openDialog(<NewTaskDialog />) };

const KINDS = [
  { value: 'prompt', label: 'Prompt' },
  { value: 'command', label: 'Command' },
];
const PERMISSIONS: Record<Permission, string> = { 'read-only': 'Look only', edit: 'Edit the folder', full: 'Anything' };

function taskRequest({ prompt, command, place = '', title, ...filled }: Filled): TaskRequest {
  return {
    ...(place.startsWith('/') ? { cwd: place } : { project: place }),
    prompt,
    command: command ? ['sh', '-c', command] : undefined,
    title: title ?? command?.slice(0, LIMITS.titleCharacters).toWellFormed(),
    machine: filled.machine,
    harness: filled.harness as HarnessName | undefined,
    model: filled.model,
    account: filled.account,
    permission: filled.permission as Permission | undefined,
    worktree: filled.worktree !== undefined,
  };
}

function NewTaskDialog(): ReactNode {
  const [kind, setKind] = useState('prompt');
  const [preview, setPreview] = useState<Placement | null>(null);
  const { data: machines = [] } = useQuery(machinesQuery);
  const offers = machines.flatMap(({ offer }) => offer ?? []);
  const places = offers.flatMap(({ projects, folders }) => [...projects.map(({ name }) => name), ...folders]);

  async function submit(filled: Filled): Promise<void> {
    setPreview(null);
    if (filled.dryRun) {
      setPreview(await hub.dryRun(taskRequest(filled)));
      return;
    }
    const task = await hub.submitTask(taskRequest(filled));
    rememberTasks([task]);
    closeDialog();
    navigate(taskPath(task.id));
  }

  const dryRun = (
    <Button type="submit" name="dryRun" value="yes">
      Where would it go?
    </Button>
  );
  return (
    <Dialog title="New task">
      <Form label="Submit" otherButtons={dryRun} onSubmit={submit}>
        <Segments label="Kind" options={KINDS} value={kind} onChange={setKind} />
        <TextArea label={kind === 'prompt' ? 'What to do' : 'Shell command'} name={kind} rows={3} required />
        <div className="field-row">
          <Input label="Folder or project" name="place" required suggestions={places} defaultValue={places[0]} />
          <Input label="Title" name="title" placeholder="Its first words" maxLength={LIMITS.titleCharacters} />
        </div>
        {kind === 'prompt' && <HireFields />}
        <div className="field-row">
          <Input label="Machine" name="machine" placeholder="Any" suggestions={machines.map(({ name }) => name)} />
          {kind === 'prompt' && (
            <Select label="Permission" name="permission" options={PERMISSIONS} defaultValue={DEFAULT_PERMISSION} />
          )}
        </div>
        <Checkbox label="Give it its own git worktree" name="worktree" />
        <div role="status" hidden={!preview}>
          {preview && <Candidates candidates={preview.candidates} />}
        </div>
      </Form>
    </Dialog>
  );
}
