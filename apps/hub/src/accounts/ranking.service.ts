import { type AccountState, usageOf, withoutPace } from '@leeway/allocation';
import type { Usage } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Clock } from '../platform/clock.js';
import { SettingsService } from '../settings/settings.service.js';
import { AccountLedger } from './account-ledger.js';
import { placesOf, stateOf } from './account-states.js';
import type { AccountRecord } from './records.js';
import { type TaggedJson, taggedJson } from './tagged-json.js';

/** Leaves a tenth of the promised second for the answer to travel. */
const KEPT_FOR_MS = 900;

const BODIES = { usage: (usage: Usage) => usage, workerAccounts: withoutPace };
type BodyName = keyof typeof BODIES;

type Ranking = { usage: Usage; json: Partial<Record<BodyName, TaggedJson>> };

/** The ranking, worked out when it is asked for and kept until anything changes. */
@Injectable()
export class RankingService {
  /** By machine id, with the whole fleet's under null. */
  private readonly rankings = new Map<string | null, Ranking>();
  private keptSince = { sources: [] as unknown[], atMs: 0 };

  constructor(
    private readonly ledger: AccountLedger,
    private readonly directory: MachineDirectory,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
  ) {}

  /** With a machine's name, that machine's own allocation. The answer is shared: do not change it. */
  async usage(machine?: string): Promise<Usage> {
    return (await this.ranking(machine)).usage;
  }

  /** Worked out afresh, since few ask and there is no end to models. */
  async forModel(model: string, machine?: string): Promise<Usage> {
    const machineId = machine === undefined ? null : this.directory.named(machine).id;
    await this.ledger.fresh();
    const nowMs = this.clock.nowMs();
    return usageOf(this.states(machineId, nowMs), this.settings.current, nowMs, model);
  }

  /** An account that no machine has, and that is therefore in no ranking. */
  absent(account: AccountRecord): Usage {
    const nowMs = this.clock.nowMs();
    return usageOf([stateOf(account, [], nowMs)], this.settings.current, nowMs);
  }

  async json(body: BodyName, machine?: string): Promise<TaggedJson> {
    const { usage, json } = await this.ranking(machine);
    return (json[body] ??= taggedJson(BODIES[body](usage)));
  }

  private async ranking(machine: string | undefined): Promise<Ranking> {
    const machineId = machine === undefined ? null : this.directory.named(machine).id;
    await this.ledger.fresh();
    const sources = [this.ledger.revision, this.directory.reachRevision, this.settings.current];
    const hasChanged = sources.some((source, index) => source !== this.keptSince.sources[index]);
    const nowMs = this.clock.nowMs();
    if (hasChanged || Math.abs(nowMs - this.keptSince.atMs) >= KEPT_FOR_MS) {
      this.rankings.clear();
      this.keptSince = { sources, atMs: nowMs };
    }
    const ranking = this.rankings.get(machineId) ?? {
      usage: usageOf(this.states(machineId, nowMs), this.settings.current, nowMs),
      json: {},
    };
    this.rankings.set(machineId, ranking);
    return ranking;
  }

  private states(machineId: string | null, nowMs: number): AccountState[] {
    return this.ledger.all().flatMap((account) => {
      const places = placesOf(account.profiles, this.directory).filter(
        ({ machine }) => machine.id === (machineId ?? machine.id),
      );
      return places.length === 0 ? [] : stateOf(account, places, nowMs);
    });
  }
}
