import { Database } from '@leeway/database';
import type {
  JoinedMachine,
  JoinKey,
  JoinRequest,
  Machine,
  MachineList,
  MachinePatch,
  PageQuery,
} from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { X509Certificate, hash } from 'node:crypto';
import type { Caller } from '../access/caller.js';
import { HOW_TO_LOG_IN } from '../access/log-in.js';
import type { Remember } from '../access/remember.js';
import { SingleUseKeys } from '../access/single-use-keys.js';
import { Tokens } from '../access/tokens.service.js';
import { Clock } from '../platform/clock.js';
import { HubConfig } from '../platform/hub-config.js';
import { newId } from '../platform/ids.js';
import { pageOf } from '../platform/paging.js';
import { invalidField, Refusal } from '../platform/refusal.js';
import { Signals } from '../platform/signals.js';
import { urlForOthers } from '../platform/addresses.js';
import { MachineDirectory } from './machine-directory.js';
import { MACHINE_REMOVED } from './machine-signals.js';
import { NOT_LIVE, storedStateOf } from './machine-record.js';

/** Linking machines, and the owner's say over them. */
@Injectable()
export class MachinesService {
  constructor(
    private readonly database: Database,
    private readonly directory: MachineDirectory,
    private readonly keys: SingleUseKeys,
    private readonly tokens: Tokens,
    private readonly signals: Signals,
    private readonly config: HubConfig,
    private readonly clock: Clock,
  ) {}

  async createJoinKey(port: number): Promise<JoinKey> {
    const { key, expiresAt } = await this.keys.create('join');
    const { ownCertificate, loopbackOnly, publicUrl } = this.config;
    const fingerprint = ownCertificate && hash('sha256', new X509Certificate(ownCertificate).raw, 'base64url');
    return {
      key: fingerprint ? `${key}.${fingerprint}` : key,
      expiresAt,
      url: urlForOthers(this.config, port),
      loopbackOnly: loopbackOnly && !publicUrl,
    };
  }

  async join({ key, name }: JoinRequest, address: string, remember: Remember<JoinedMachine>): Promise<JoinedMachine> {
    const [secret = ''] = key.trim().split('.');
    const id = newId('machine');
    const { row, joined } = await this.keys.spend('join', secret, address, async (tx) => {
      const data = { id, name, activeName: name, createdAt: this.clock.now() };
      const [created] = await tx.machine.createManyAndReturn({ data, skipDuplicates: true });
      if (!created) {
        throw new Refusal(
          'name_taken',
          `A machine called ${name} is already linked. Pass another --name, or remove that one.`,
        );
      }
      const { token } = await this.tokens.issue({ kind: 'machine', name, machineId: id }, tx);
      return { row: created, joined: await remember(tx, { id, name, token }) };
    });
    this.directory.add(storedStateOf(row));
    return joined;
  }

  list(query: PageQuery): MachineList {
    const byName = (one: Machine, other: Machine): number =>
      one.name.localeCompare(other.name) || one.id.localeCompare(other.id);
    const last = this.directory.get(query.cursor ?? '');
    if (query.cursor && !last) throw invalidField('cursor', 'must be the nextCursor of an earlier page');
    const listed = this.directory.all().filter(({ id }) => !this.directory.stateOf(id)?.hidden);
    const following = listed.filter((machine) => !last || byName(machine, last) > 0);
    const { rows, nextCursor } = pageOf(following.sort(byName), query, ({ id }) => id);
    return { machines: rows, nextCursor };
  }

  async change(idOrName: string, patch: MachinePatch, caller?: Caller): Promise<Machine> {
    const { id } = this.directory.named(idOrName);
    if (caller?.kind === 'machine' && caller.machineId !== id) {
      throw new Refusal('forbidden', `A machine may drain only itself. ${HOW_TO_LOG_IN}`);
    }
    await this.database.machine.update({ where: { id }, data: patch });
    this.directory.change(id, patch);
    return this.directory.named(id);
  }

  /** Takes a removed machine off the list, unless a linked one has that name. False if there is none. */
  async hideRemoved(idOrName: string): Promise<boolean> {
    const called = this.directory.all().filter(({ id, name }) => id === idOrName || name === idOrName);
    const ids = called.map(({ id }) => id).filter((id) => !this.directory.stateOf(id)?.hidden);
    if (ids.length === 0 || called.some(({ status }) => status !== 'revoked')) return false;
    await this.database.machine.updateMany({ where: { id: { in: ids } }, data: { hidden: true } });
    for (const id of ids) this.directory.change(id, { hidden: true });
    return true;
  }

  async revoke(id: string): Promise<void> {
    // Its sessions' tokens too, and first: if the hub dies part-way, nothing of a removed machine still works.
    await this.tokens.revokeWhere({ OR: [{ machineId: id }, { lead: { machineId: id } }] });
    await this.database.machine.update({ where: { id }, data: { activeName: null, revokedAt: this.clock.now() } });
    this.directory.change(id, { ...NOT_LIVE, revoked: true });
    this.signals.emit(MACHINE_REMOVED, { machineId: id });
  }
}
