import type { RunEvent } from '@leeway/harness';
import type { Outcome } from '@leeway/protocol';
import type { Clock } from '../platform/clock.js';
import type { OutputInterpreter } from './interpreters.js';
import { ProcessTree } from './process-tree.js';
import { RunActivity } from './run-activity.js';
import type { RunFolder } from './run-folder.js';
import { RunOutput } from './run-output.js';

/** From SIGTERM to SIGKILL. */
const GRACE_MS = 5000;
/** How long after its supervisor was last seen a process group is still taken for the task's. */
const GROUP_TRUSTED_MS = 2 * GRACE_MS;
/** A shell adds the signal's number to this. What dies by one has had no chance to end its children. */
const LAST_PLAIN_EXIT_CODE = 128;

const LOST: Outcome = {
  kind: 'lost',
  reason: 'Its process is gone and left no exit status: the machine restarted, or its supervisor was killed.',
};

export interface RunEnd {
  outcome: Outcome;
  /** When its process exited, if it left a status. */
  exitedAtMs: number | undefined;
}

/** One started process, followed through its folder alone: it is all the same whichever agent started it. */
export class SupervisedRun {
  readonly activity = new RunActivity();
  private readonly tree: ProcessTree;
  private output: RunOutput | undefined;
  private seenAliveAtMs: number | undefined;
  private terminateAtMs = Infinity;
  private killAtMs = Infinity;
  private end: RunEnd | undefined;

  constructor(
    private readonly folder: RunFolder,
    private readonly interpreter: OutputInterpreter,
    isOrphan: (pid: number) => boolean,
    private readonly clock: Clock,
    private readonly on: { event: (event: RunEvent) => void; log: () => void; process: (pid: number) => void },
  ) {
    this.tree = new ProcessTree(() => (this.ownsItsGroup ? folder.pid : null), isOrphan);
  }

  /** It has exited or said its last word, so nothing that happens to it now changes its outcome. */
  get finished(): boolean {
    return this.activity.finished || this.folder.exit !== null;
  }

  /** Ends the whole tree, in steps, over the polls that follow. */
  terminate(): void {
    this.terminateAfter(0);
  }

  /** Catches up with the process. Answers with its end once nothing of it is left and its log is on the disk. */
  poll(): RunEnd | undefined {
    if (!this.end) this.follow();
    if (this.output?.log.flush()) this.on.log();
    return this.end;
  }

  /** Once it has ended. */
  addToLog(text: string): void {
    this.output?.log.add(text);
  }

  private follow(): void {
    const { supervised, pid, exit } = this.folder;
    if (supervised && pid === null) return;
    if (supervised && pid !== null && this.seenAliveAtMs === undefined) this.on.process(pid);
    if (supervised) this.seenAliveAtMs = this.clock.now();
    const bytesBefore = this.output?.bytesRead;
    this.output ??= new RunOutput(this.folder, this.interpreter);
    this.handle(this.output.read());
    if (this.output.bytesRead > (bytesBefore ?? 0)) {
      // What the first poll finds may have been printed long ago, under another agent.
      this.activity.printed(
        bytesBefore === undefined ? this.clock.fromWall(this.folder.printedAtMs) : this.clock.now(),
      );
    }
    if (this.activity.lingers(this.clock.now())) this.terminate();

    // Still supervised after its status, something that it left behind is holding its output open.
    if (supervised && exit) this.terminateAfter(GRACE_MS);
    const diedBySignal = !supervised && (!exit || exit.code > LAST_PLAIN_EXIT_CODE);
    if (diedBySignal) this.terminate();
    if (supervised || diedBySignal || this.terminating) this.signalWhenDue();
    if (supervised || (this.terminating && this.tree.alive)) return;

    const { events, outcome } = this.output.finish();
    this.handle(events);
    this.end = {
      outcome: this.finished ? outcome : { ...outcome, ...LOST },
      exitedAtMs: exit ? this.clock.fromWall(exit.atMs) : undefined,
    };
  }

  /** A group that was ours a moment ago still is. After a restart or a long pause, its number may be a stranger's. */
  private get ownsItsGroup(): boolean {
    return this.clock.now() - (this.seenAliveAtMs ?? -Infinity) <= GROUP_TRUSTED_MS;
  }

  private get terminating(): boolean {
    return this.killAtMs < Infinity;
  }

  private terminateAfter(ms: number): void {
    this.terminateAtMs = Math.min(this.terminateAtMs, this.clock.now() + ms);
  }

  private signalWhenDue(): void {
    const nowMs = this.clock.now();
    if (nowMs >= this.killAtMs) {
      this.tree.signal('SIGKILL');
    } else if (nowMs >= this.terminateAtMs && !this.terminating) {
      this.killAtMs = nowMs + GRACE_MS;
      this.tree.signal('SIGTERM');
    }
  }

  private handle(events: RunEvent[]): void {
    for (const event of events) {
      this.activity.handle(event, this.clock.now());
      this.on.event(event);
    }
  }
}
