import { shellLine } from '@leeway/home/shell-line';
import type { Registration } from './registration.js';

/** How a hook says that what it printed is a wake. Node and the shell give this status no meaning of their own. */
export const WAKE_STATUS = 75;

/**
 * Whatever state Leeway is in, the owner's own sessions work as before. So each command that a session runs for Leeway
 * is this shell line, which says nothing and succeeds when Leeway is broken or deleted, or Node has gone.
 * `more` is shell text, for the command's last arguments and its redirections.
 */
export function harmlessLine(leeway: Registration, args: string[], more = '', wakeExit?: number): string {
  const home = leeway.leewayHome ? `LEEWAY_HOME=${shellLine([leeway.leewayHome])}` : '';
  const run = [home, shellLine([leeway.command, leeway.script, ...args]), more, '2>/dev/null'].filter(Boolean);
  return `${run.join(' ')}; ${wakeExit === undefined ? 'exit 0' : `[ $? != ${WAKE_STATUS} ] || exit ${wakeExit}`}`;
}
