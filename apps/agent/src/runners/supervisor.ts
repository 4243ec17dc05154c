import { type ChildProcess, spawn } from 'node:child_process';
import type { Launch } from '@leeway/harness';
import { LIMITS } from '@leeway/protocol';

/** A harness's events are much longer than the readable log made from them. */
const EVENT_BYTES = 8 * LIMITS.logBytes;
const ERROR_BYTES = 256 * 1024;

/**
 * Outlives the agent, and leaves in the run's folder all that a later one needs. It is a shell script because
 * that starts in a millisecond or two, and it is fixed: the work reaches it only as arguments, never as code.
 *
 * - Descriptor 3 is the folder's lock. The work does not get it, so the lock is held while the supervisor lives.
 * - `pid` and `status` are written over blanks that the agent left, which works on a full disk too.
 * - `keep` stores the start of a stream up to a size, and after that only its end.
 * - Only the work heeds SIGTERM, so a stopped task still leaves its last output and its status.
 * - `pid` appears only once the work's process heeds SIGTERM, or a stop that came at once would be lost.
 * - macOS's `/bin/sh` is bash 3.2. Its `ulimit` counts in larger blocks, and it hands a program copies of the
 *   descriptors that the same `exec` closes.
 */
const SCRIPT = `
leeway_run=$1 leeway_output_bytes=$2 leeway_error_bytes=$3
shift 3
case $BASH_VERSION in 3.*) leeway_block=1024 ;; *) leeway_block=512 ;; esac
trap '' TERM HUP
keep() {
  trap '' XFSZ
  (ulimit -f $(($2 / leeway_block)); command -p cat >"$1") || command -p tail -c 1048576 >"$1.end" || command -p cat >/dev/null
}
{
  {
    (
      trap - TERM HUP
      if [ "$leeway_error_bytes" = 0 ]; then exec >&4 2>&4; else exec 2>&1 >&4; fi
      echo $$ 1<>"$leeway_run/pid" || exit
      exec <"$leeway_run/input" 3>&- 4>&-
      exec "$@"
    )
    echo $? 1<>"$leeway_run/status"
    kill -s TERM -- -$$
  } | keep "$leeway_run/errors" "$leeway_error_bytes" 4>&-
} 4>&1 | keep "$leeway_run/output" "$leeway_output_bytes"
kill -s KILL -- -$$
`;

export interface Job extends Launch {
  cwd: string;
  /** Given on stdin, which then ends. */
  input: string;
  /** Events keep stdout to themselves. Text has stderr mixed in, as a terminal would show it. */
  speaks: 'events' | 'text';
  /** What the log says first, such as that the permission was narrowed. */
  notes: string[];
  /** It continues an earlier attempt's session. */
  resumes?: boolean;
  /** Who is signed in to its profile. */
  identity?: string;
}

/** In a session and process group of its own, so that no signal to the agent reaches it. */
export function spawnSupervisor(job: Job, runFolder: string, lockDescriptor: number, shell: string[]): ChildProcess {
  const bytes = job.speaks === 'events' ? [EVENT_BYTES, ERROR_BYTES] : [LIMITS.logBytes, 0];
  const [program = '', ...args] = [...shell, '-c', SCRIPT, 'leeway', runFolder, ...bytes.map(String)];
  return spawn(program, [...args, job.program, ...job.args], {
    cwd: job.cwd,
    env: job.env,
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', lockDescriptor],
  });
}
