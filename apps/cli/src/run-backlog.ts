import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { BacklogError, type BacklogFile, itemsOf, readBacklog } from '@leeway/backlog';
import { sharesCheckout } from '@leeway/client/shared-checkout';
import { UserError } from '@leeway/home/user-error';
import { type BacklogItem, LIMITS, type TaskRequest } from '@leeway/protocol';
import { createReadStream } from 'node:fs';
import { parse } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { connect } from './connect.js';
import { absolutePath } from './folders.js';
import { noteEnd, waitFor } from './following.js';
import { PatientHub } from './patient-hub.js';
import { withBases } from './task-bases.js';
import { type TaskOptions, taskRequest } from './task-request.js';
import { currentScreen } from './terminal/layout.js';
import { type JsonOption, note, show } from './terminal/output.js';
import { counted } from './terminal/words.js';
import { addedWords, backlogPlanView } from './views/backlog.js';

export interface BacklogOptions extends TaskOptions, JsonOption {
  backlog?: string;
  until?: string;
  dryRun?: boolean;
  wait?: boolean;
}

const MOST_LINES_NAMED = 5;

async function readText(file: string): Promise<string> {
  // A little past the limit, so that an endless file is refused for its size.
  const source = file === '-' ? process.stdin : createReadStream(absolutePath(file), { end: 4 * LIMITS.bodyBytes });
  return legacyHookDecode(await buffer(source));
}

/** A line's own fields win over the flags. Its folder is taken from the flags' folder. */
function withDefaults(fields: Record<string, unknown>, { cwd, project, ...defaults }: TaskRequest): object {
  const place =
    typeof fields.cwd === 'string'
      ? { cwd: absolutePath(/^[/~]/.test(fields.cwd) ? fields.cwd : `${cwd ?? '.'}/${fields.cwd}`) }
      : 'project' in fields
        ? {}
        : { cwd, project };
  return { ...defaults, ...fields, ...place };
}

async function readItems(file: string, options: TaskOptions): Promise<BacklogFile & { items: BacklogItem[] }> {
  try {
    const read = readBacklog(await readText(file));
    const defaults = taskRequest({}, options);
    const entries = read.entries.map(({ line, fields }) => ({ line, fields: { ...withDefaults(fields, defaults) } }));
    return { ...read, items: itemsOf(entries) };
  } catch (cause) {
    if (cause instanceof BacklogError) throw new UserError(`${file}: ${cause.message}`, { cause });
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    throw new UserError(`${file} cannot be read: ${cause.message}.`, { cause });
  }
}

function noteLeftOut({ finished, leftOutLines }: BacklogFile): void {
  if (finished > 0) note(`Left out ${counted(finished, 'item')} ticked or struck through.`);
  if (leftOutLines.length === 0) return;
  const lines =
    leftOutLines.slice(0, MOST_LINES_NAMED).join(', ') + (leftOutLines.length > MOST_LINES_NAMED ? '…' : '');
  note(`Left out the text that is not in a list, at line ${lines}. No task will see it.`);
}

/** `leeway run --from FILE`. */
export async function runBacklog(file: string, options: BacklogOptions): Promise<void> {
  const name = options.backlog ?? (file === '-' ? 'stdin' : parse(file).name);
  const read = await readItems(file, options);
  noteLeftOut(read);
  if (read.items.length === 0) {
    show({ name, added: 0, items: [], narrowed: [] }, options, () => ['Nothing is left to do.']);
    return;
  }
  const hub = await connect();
  const items = await withBases(hub, read.items, options);
  if (options.dryRun) {
    const plan = await hub.planBacklog({ name, items, until: options.until });
    show(plan, options, (shown) => backlogPlanView(shown, currentScreen()));
    return;
  }

  const backlog = await hub.submitBacklog({ name, items });
  const ids = backlog.items.flatMap(({ isNew, taskId }) => (isNew && taskId ? taskId : []));
  if (options.json || ids.length > 0) show(backlog, options, () => ids);
  for (const sentence of [addedWords(backlog), ...backlog.narrowed]) note(sentence);
  const last = backlog.items.findLastIndex(({ isNew }) => isNew);
  const [lastId, lastItem] = [backlog.items[last]?.taskId, items[last]];
  if (lastId && lastItem && (await sharesCheckout(hub, [await hub.task(lastId)], [lastItem]))) {
    note('These tasks edit the same folder. With --worktree, each has a checkout and a branch of its own.');
  }
  if (!options.wait) return;
  const patientHub = new PatientHub();
  for (const id of ids) noteEnd(await waitFor(patientHub, id));
}
