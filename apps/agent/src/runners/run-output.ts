import { existsSync } from 'node:fs';
import type { RunEvent } from '@leeway/harness';
import type { Outcome } from '@leeway/protocol';
import { AttemptLog } from './attempt-log.js';
import type { OutputInterpreter } from './interpreters.js';
import { readBytes } from './read-bytes.js';
import type { RunFolder } from './run-folder.js';

const CHUNK_BYTES = 1024 * 1024;
const GAP_NOTE = '[leeway] Some output is left out here: there was too much of it, or the disk was full.\n';

/** Turns what a supervisor has stored into events and a readable log. */
export class RunOutput {
  readonly log: AttemptLog;
  private readonly decoder = new TextDecoder();
  private offset = 0;

  constructor(
    private readonly folder: RunFolder,
    private readonly interpreter: OutputInterpreter,
  ) {
    this.log = new AttemptLog(folder.log.file, folder.log.offset);
    this.log.append(readBytes(folder.file('notes'), 0, CHUNK_BYTES).toString());
  }

  get bytesRead(): number {
    return this.offset;
  }

  /** The events since the last call. */
  read(): RunEvent[] {
    const events: RunEvent[] = [];
    for (;;) {
      const bytes = readBytes(this.folder.file('output'), this.offset, CHUNK_BYTES);
      if (bytes.length === 0) return events;
      this.offset += bytes.length;
      events.push(...this.interpret(this.decoder.decode(bytes, { stream: true })));
    }
  }

  /** Once the process is gone. */
  finish(): { events: RunEvent[]; outcome: Outcome } {
    const events = [...this.read(), ...this.interpret(this.decoder.decode())];
    const end = this.folder.file('output.end');
    if (existsSync(end)) {
      events.push(...this.interpret('\n'));
      this.log.append(GAP_NOTE);
      events.push(...this.interpret(readBytes(end, 0, CHUNK_BYTES).toString()));
    }
    const { exit, stderrEnd } = this.folder;
    const signal = exit ? null : 'SIGKILL';
    const outcome = this.interpreter.outcome({ exitCode: exit?.code ?? null, signal, stderr: stderrEnd });
    if (outcome.kind !== 'done') this.log.append(stderrEnd);
    this.log.close();
    return { events, outcome };
  }

  private interpret(text: string): RunEvent[] {
    const events = this.interpreter.read(text);
    for (const event of events) if (event.type === 'log') this.log.append(event.text);
    return events.filter(({ type }) => type !== 'log');
  }
}
