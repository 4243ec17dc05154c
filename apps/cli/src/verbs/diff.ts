import { downloadArtifact } from '@leeway/client/artifacts';
import { UserError } from '@leeway/home/user-error';
import type { Task } from '@leeway/protocol';
import { withoutBinaryContents } from '@leeway/protocol/changes';
import { LIMITS } from '@leeway/protocol/limits';
import { hasEnded } from '@leeway/protocol/task-status';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { currentScreen } from '../terminal/layout.js';
import { type JsonOption, note, show } from '../terminal/output.js';
import { changesView, colouredPatch } from '../views/changes.js';

export const examples = ['leeway diff TASK', 'leeway diff TASK --stat', 'leeway diff TASK | git apply'];

function whyNone({ id, status, worktree }: Task): string {
  if (!worktree)
    throw new UserError(`No changes are kept for ${id}: they are only for a task that is run with --worktree.`);
  if (worktree.stranded) throw new UserError(`${id}: ${worktree.stranded}`);
  return hasEnded(status) ? `${id} made no changes.` : `${id} is still ${status}, and has no changes yet.`;
}

export function define(command: Command): void {
  command
    .argument('<task>', 'its id')
    .option('--stat', 'list the files, not their lines')
    .addOption(jsonOption())
    .action(async (id: string, { stat, json }: JsonOption & { stat?: boolean }) => {
      const hub = await connect();
      const task = await hub.task(id);
      const { changes, worktree } = task;
      if (json) show(changes, { json }, () => []);
      else if (changes && stat) show(changes, {}, (shown) => changesView(shown, currentScreen()));
      else if (!changes?.patch) note(whyNone(task));
      else {
        const patch = await downloadArtifact(hub, changes.patch.id);
        // Into a pipe or a file it goes byte for byte, for git apply.
        process.stdout.write(process.stdout.isTTY ? colouredPatch(withoutBinaryContents(patch.toString())) : patch);
        if (changes.patch.cut) note(`The patch is cut: it passes ${LIMITS.patchBytes / 2 ** 20} MiB. Use leeway pull.`);
      }
      for (const remark of [...(worktree?.notes ?? []), worktree?.stranded]) if (remark) note(remark);
    });
}
