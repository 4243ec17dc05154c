import { sharesCheckout } from '@leeway/client/shared-checkout';
import { type Command, Option } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { startTime } from '../start-time.js';
import { addWaitOptions, showSubmitted, type WaitOptions } from '../submitted.js';
import { addTaskOptions, type TaskOptions, taskRequest, workOf } from '../task-request.js';
import { withBases } from '../task-bases.js';
import { note, show } from '../terminal/output.js';

interface Options extends TaskOptions, WaitOptions {
  idempotencyKey?: string;
  dryRun?: boolean;
  from?: string;
  backlog?: string;
  until?: string;
}

const USE_WORKTREES =
  'Another task edits the same folder. With --worktree, each has a checkout and a branch of its own.';

export const examples = [
  'leeway run "Fix the login bug in src/auth.ts" --follow',
  'leeway run --follow -- npm test',
  'leeway run --worktree --harness codex < prompt.md',
  'leeway run --at 22:00 --priority high "Review the week\'s commits"',
  'leeway run --dry-run "Upgrade the dependencies"',
  'leeway run --from tonight.md --worktree --dry-run',
  'leeway run --from someday.md --worktree --priority spare',
];

function addBacklogOptions(command: Command): Command {
  const from = new Option('--from <file>', 'a task for each item of a Markdown list, or line of JSON; - is stdin');
  const parseUntil = (text: string): string => startTime(text, new Date()).toISOString();
  return command
    .optionsGroup('A backlog:')
    .addOption(from.conflicts(['follow', 'title', 'idempotencyKey']))
    .option('--backlog <name>', "its name, if not the file's")
    .addOption(
      new Option('--until <time>', 'say what fits before this time').argParser(parseUntil).implies({ dryRun: true }),
    );
}

export function define(command: Command): void {
  addWaitOptions(command)
    .usage('[options] <prompt>\n       leeway run [options] -- <command...>')
    .argument('[prompt...]', 'what to do; read from stdin if left out')
    .option('--idempotency-key <key>', 'sent again with this key, it gives the first task and makes no other')
    .addOption(new Option('--dry-run', 'say where it would go, and submit nothing').conflicts(['follow', 'wait']))
    .addOption(jsonOption());
  addBacklogOptions(addTaskOptions(command)).action(async (words: string[], options: Options) => {
    if (options.from !== undefined) {
      if (words.length > 0) command.error('error: give a prompt, or --from, but not both');
      return (await import('../run-backlog.js')).runBacklog(options.from, options);
    }
    if (options.backlog ?? options.until) command.error('error: --backlog and --until need --from');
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
    const task = await hub.submitTask(request, options.idempotencyKey);
    if (await sharesCheckout(hub, [task], [request])) note(USE_WORKTREES);
    await showSubmitted(task, options);
  });
}
