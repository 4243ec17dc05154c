import { Database } from '@leeway/database';
import type { Machine, ProblemCode } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import pLimit from 'p-limit';
import { Clock } from '../platform/clock.js';
import { Peers } from '../platform/peers.js';
import { Refusal } from '../platform/refusal.js';
import { Signal, Signals, SIGNALS_MISSED } from '../platform/signals.js';
import { Subscribers } from '../sockets/subscribers.js';
import { changesReach, MACHINE_CHANGED } from './machine-signals.js';
import {
  changedParts,
  type MachineRecord,
  machineOf,
  NOT_LIVE,
  type StoredState,
  storedStateOf,
} from './machine-record.js';

const STATUS_CHECK_MS = 10_000;

const MACHINE_PATCHED = new Signal<{ id: string; patch: Partial<MachineRecord> }>('machine.patched');
const ROLL_CALLED = new Signal<{ hubId: string; machineIds: string[] }>('machine.roll-called');
const MACHINE_ADDED = new Signal<StoredState>('machine.added');

/** Every machine, in memory and the same on every hub: what is stored of it, and what is only live. */
@Injectable()
export class MachineDirectory implements OnModuleInit, OnModuleDestroy {
  /** Rises whenever a machine's status or draining changes, for whoever caches something made from those. */
  reachRevision = 0;
  private readonly entries = new Map<string, { state: MachineRecord; machine: Machine }>();
  private readonly oneAtATime = pLimit(1);
  /** While rows are being read: what has changed since the read began, which they may lack. */
  private newerThanRows?: Map<string, Partial<MachineRecord>>;
  private statusCheck?: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly signals: Signals,
    private readonly subscribers: Subscribers,
    private readonly peers: Peers,
  ) {
    signals.onOtherHubs(MACHINE_ADDED, (stored) => this.keepStored(stored));
    signals.onOtherHubs(MACHINE_PATCHED, ({ id, patch }) => this.apply(id, patch));
    signals.on(SIGNALS_MISSED, () => this.load());
    signals.onAnyHub(ROLL_CALLED, ({ hubId, machineIds }) => this.hearRoll(hubId, new Set(machineIds)));
    peers.events.on('gone', (hubId) => this.hearRoll(hubId, new Set()));
  }

  async onModuleInit(): Promise<void> {
    await this.load();
    this.statusCheck = setInterval(() => this.checkStatuses(), STATUS_CHECK_MS);
  }

  onModuleDestroy(): void {
    clearInterval(this.statusCheck);
  }

  /** Removed machines too. */
  get(id: string): Machine | undefined {
    return this.entries.get(id)?.machine;
  }

  /** Removed machines too, in no order. */
  all(): Machine[] {
    return Array.from(this.entries.values(), ({ machine }) => machine);
  }

  /** A linked machine, or a refusal with this code. */
  named(idOrName: string, code: ProblemCode = 'not_found'): Machine {
    const found =
      this.get(idOrName) ?? this.all().find(({ name, status }) => name === idOrName && status !== 'revoked');
    if (found && found.status !== 'revoked') return found;
    throw new Refusal(code, `No linked machine is called ${idOrName}. List them with: leeway machines`);
  }

  stateOf(id: string): MachineRecord | undefined {
    return this.entries.get(id)?.state;
  }

  /** For a machine that joined at another hub a moment ago. */
  async ensureKnown(id: string): Promise<void> {
    if (!this.entries.has(id)) await this.load({ id });
  }

  add(stored: StoredState): void {
    this.signals.emit(MACHINE_ADDED, stored);
    this.announce(undefined, this.keepStored(stored));
  }

  /** Call after any write that goes with it. */
  change(id: string, patch: Partial<MachineRecord>): void {
    const before = this.get(id);
    const after = this.apply(id, patch);
    this.signals.emit(MACHINE_PATCHED, { id, patch });
    if (after) this.announce(before, after);
  }

  /** Repeats who is connected here, which mends whatever the hubs missed or heard out of order. */
  callRoll(machineIds: string[]): void {
    this.signals.emit(ROLL_CALLED, { hubId: this.peers.hubId, machineIds });
  }

  /** Time alone makes a machine that only posts reports unheard. */
  checkStatuses(): void {
    const nowMs = this.clock.nowMs();
    for (const { state, machine } of this.entries.values()) {
      if (!machine.connected && machineOf(state, nowMs).status !== machine.status) this.change(state.id, {});
    }
  }

  private hearRoll(hubId: string, connected: ReadonlySet<string>): void {
    for (const { state } of this.entries.values()) {
      if (state.hubId === hubId && !connected.has(state.id)) this.apply(state.id, NOT_LIVE);
      if (state.hubId === null && connected.has(state.id)) this.apply(state.id, { hubId });
    }
  }

  private load(where?: { id: string }): Promise<void> {
    return this.oneAtATime(async () => {
      const newer = (this.newerThanRows = new Map<string, Partial<MachineRecord>>());
      try {
        for (const row of await this.database.machine.findMany({ where })) {
          this.keepStored({ ...storedStateOf(row), ...newer.get(row.id) });
        }
      } finally {
        this.newerThanRows = undefined;
      }
    });
  }

  private keepStored(stored: StoredState): Machine {
    const known = this.stateOf(stored.id);
    const lastHeardAt = known?.hubId ? known.lastHeardAt : stored.lastHeardAt;
    // A row read just before a removal may arrive after the news of it.
    const revoked = stored.revoked || known?.revoked === true;
    return this.keep({ ...NOT_LIVE, clockSkewSeconds: 0, ...known, ...stored, lastHeardAt, revoked });
  }

  private apply(id: string, patch: Partial<MachineRecord>): Machine | undefined {
    this.newerThanRows?.set(id, { ...this.newerThanRows.get(id), ...patch });
    const state = this.stateOf(id);
    return state && this.keep({ ...state, ...patch });
  }

  private keep(state: MachineRecord): Machine {
    const machine = machineOf(state, this.clock.nowMs());
    if (changesReach(changedParts(this.get(state.id), machine))) this.reachRevision += 1;
    this.entries.set(state.id, { state, machine });
    return machine;
  }

  private announce(before: Machine | undefined, machine: Machine): void {
    const parts = changedParts(before, machine);
    if (parts.length === 0) return;
    this.signals.emit(MACHINE_CHANGED, { machineId: machine.id, parts });
    this.subscribers.tellAll('machine.updated', machine);
    if (parts.includes('capacity') && machine.capacity) {
      this.subscribers.tellAll('task.capacity', { machine: machine.name, ...machine.capacity });
    }
  }
}
