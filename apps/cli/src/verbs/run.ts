import { sharesCheckout } from '@leeway/client/shared-checkout';
import type { Task } from '@leeway/protocol';
import { type Command, Option } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { addTaskOptions, type TaskOptions, taskRequest, workOf } from '../task-request.js';
import { withBases } from '../task-bases.js';
import { type JsonOption, note, show } from '../terminal/output.js';

interface Options extends TaskOptions, JsonOption {
  follow?: boolean;
  wait?: boolean;
  dryRun?: boolean;
}

const USE_WORKTREES =
  'Another task edits the same folder. With --worktree, each has a checkout and a branch of its own.';

export const examples = [
  'leeway run "Fix the login bug in src/auth.ts" --follow',
  'leeway run --follow -- npm test',
  'leeway run --worktree --harness codex < prompt.md',
  'leeway run --dry-run "Upgrade the dependencies"',
];

async function seeThrough({ id }: Task, options: Options): Promise<void> {
  const [{ followLog, noteEnd, printResult, waitFor }, { PatientHub }] = await Promise.all([
    import('../following.js'),
    import('../patient-hub.js'),
  ]);
  note(`Submitted ${id}. Ctrl-C leaves it running.`);
  const task = await (options.follow ? followLog : waitFor)(new PatientHub(), id);
  if (options.json) show(task, options, () => []);
  else if (!options.follow) printResult(task);
  noteEnd(task);
}

export function define(command: Command): void {
  command
    .usage('[options] <prompt>\n       leeway run [options] -- <command...>')
    .argument('[prompt...]', 'what to do; read from stdin if left out')
    .addOption(new Option('-f, --follow', 'print its log until it ends').conflicts(['json', 'wait']))
    .option('-w, --wait', 'wait for it to end, and print its result')
    .addOption(new Option('--dry-run', 'say where it would go, and submit nothing').conflicts(['follow', 'wait']))
    .addOption(jsonOption());
  addTaskOptions(command).action(async (words: string[], options: Options) => {
    const asked = taskRequest(await workOf(command, words), options);
    const hub = await connect();
    const [request = asked] = await withBases(hub, [asked], options);
    if (options.dryRun) {
      const [{ dryRunView }, { currentScreen }] = await Promise.all([
        import('../views/placement.js'),
        import('../terminal/layout.js'),
      ]);
      show(await hub.dryRun(request), options, (placement) => dryRunView(placement, currentScreen()));
      return;
    }
    const task = await hub.submitTask(request);
    if (await sharesCheckout(hub, [task], [request])) note(USE_WORKTREES);
    if (options.follow || options.wait) return seeThrough(task, options);
    show(task, options, ({ id }) => [id]);
    if (task.waiting && process.stderr.isTTY) note(task.waiting.words);
  });
}
