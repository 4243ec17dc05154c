import type { MachineLoad } from '@leeway/protocol';
import {
  type AgentPhase,
  MachinePace,
  type MachineState,
  type Room,
  type Sample,
  SAMPLING,
  warningLineMiB,
} from '@leeway/scheduler';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { AgentOptions } from '../platform/agent-options.js';
import { type Cancel, Clock } from '../platform/clock.js';
import { Listeners } from '../platform/listeners.js';
import { Log } from '../platform/log.js';
import { MachineConfig } from '../platform/machine-config.js';
import { oneAtATime } from '../platform/one-at-a-time.js';
import { Problems } from '../platform/problems.js';
import { messageOf } from '../platform/sentence.js';
import { SleepDetector } from '../platform/sleep-detector.js';
import { HostSampler, type MachineReading } from './host-sampler.js';
import { readSampleFile } from './sample-file.js';
import { TaskMeter } from './task-meter.js';

/** The one sample and the one pace, which tasks, managed commands and harnesses' shells all go by. */
@Injectable()
export class MachineService implements OnModuleInit, OnModuleDestroy {
  private readonly pace = new MachinePace();
  private readonly changes = new Listeners();
  private readonly sample = oneAtATime(() => this.takeSample());
  private host: HostSampler | undefined;
  private phase: AgentPhase = 'recovering';
  private commands = 0;
  private stopSampling: Cancel | undefined;
  /** After every sample, and when the phase or the number of managed commands changes. */
  readonly onChange = this.changes.add;

  constructor(
    private readonly options: AgentOptions,
    private readonly config: MachineConfig,
    private readonly clock: Clock,
    private readonly meter: TaskMeter,
    private readonly problems: Problems,
    private readonly log: Log,
    private readonly sleep: SleepDetector,
  ) {}

  async onModuleInit(): Promise<void> {
    const sampleSoon = (): void => this.log.failuresOf('Sampling', this.sample());
    this.stopSampling = this.clock.every(SAMPLING.everyMs, sampleSoon);
    this.config.onChange(sampleSoon);
    this.sleep.onWaking(sampleSoon);
    await this.sample();
  }

  onModuleDestroy(): void {
    this.stopSampling?.();
  }

  room(): Room {
    return this.pace.room(this.phase, this.clock.now());
  }

  state(): MachineState {
    const { heldBy, allowsPlanned } = this.room();
    const { ceiling } = this.config.current.limits;
    return { sample: this.pace.sample, heldBy, allowsPlanned, commands: this.commands, ceiling };
  }

  /** For the report, with the figures of the latest pass. */
  load({ budget, committed }: Pick<MachineLoad, 'budget' | 'committed'>): MachineLoad | null {
    if (!this.pace.sample) return null;
    const { processors, load, memoryMiB, availableMiB } = this.pace.sample;
    return { processors, load, memoryMiB, availableMiB, budget, committed, heldBy: this.room().heldBy };
  }

  setPhase(phase: AgentPhase): void {
    this.phase = phase;
    this.changes.tell();
  }

  setCommandsRunning(commands: number): void {
    if (commands === this.commands) return;
    this.commands = commands;
    this.changes.tell();
  }

  private async takeSample(): Promise<void> {
    try {
      this.meter.measure(this.clock.now());
    } catch (error) {
      this.log.warn('Tasks could not be measured', { err: error });
    }
    try {
      const sample = { ...this.withinCaps(await this.readVitals()), takenAtMs: this.clock.now() };
      this.pace.observe(sample);
      this.checkSize(sample);
    } catch (error) {
      this.problems.set('sample', `New work waits, because this machine cannot be measured. ${messageOf(error)}`);
    }
    this.changes.tell();
  }

  private checkSize(sample: Sample): void {
    const keptFreeMiB = warningLineMiB(sample);
    if (sample.memoryMiB > keptFreeMiB) {
      this.problems.clear('sample');
      return;
    }
    const cause = `Leeway may use ${sample.memoryMiB} MiB here, and keeps ${keptFreeMiB} MiB free`;
    this.problems.set('sample', `No task can start: ${cause}. Raise limits.memoryMiB, or the container's limit.`);
  }

  private readVitals(): Promise<MachineReading> | MachineReading {
    if (this.options.sample) return this.options.sample();
    const file = this.options.env.LEEWAY_SAMPLE_FILE || this.config.current.sampleFile;
    return file ? readSampleFile(file) : (this.host ??= new HostSampler()).read(this.clock.now());
  }

  private withinCaps(vitals: MachineReading): MachineReading {
    const { processors = Infinity, memoryMiB: capMiB = Infinity } = this.config.current.limits;
    const memoryMiB = Math.min(vitals.memoryMiB, capMiB);
    const leftUnderCapMiB = Math.max(0, capMiB - this.meter.totalMemoryMiB);
    return {
      ...vitals,
      processors: Math.min(vitals.processors, processors),
      memoryMiB: Math.round(memoryMiB),
      availableMiB: Math.round(Math.min(vitals.availableMiB, memoryMiB, leftUnderCapMiB)),
    };
  }
}
