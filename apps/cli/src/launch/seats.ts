import { HubClient, HubRefusal } from '@leeway/client';
import { Unreachable } from '@leeway/client/connection-errors';
import { isRunByModel } from '@leeway/client/find-hub';
import { hireHere } from '@leeway/client/hire-here';
import { nodeTransport } from '@leeway/client/node-transport';
import type { Harness, Profile } from '@leeway/harness';
import { UserError } from '@leeway/home/user-error';
import {
  type AccountChoice,
  accountNameOf,
  durationWords,
  type Hire,
  type HireRequest,
  MINUTE_MS,
  type ProfileReport,
} from '@leeway/protocol';
import { keptView } from '../kept-view.js';
import { machineName } from '../machine-name.js';
import type { LaunchedLead } from './lead.js';
import { chooseLocally } from './local-choice.js';

const RENEW_EVERY_MS = 5 * MINUTE_MS;
const HUB_PATIENCE_MS = 10_000;

export interface Seat {
  accountId: string;
  name: string;
  profile: Profile;
  model: string | null;
  reason: string;
  /** Set when the hub could not be asked: what the person should know of that. */
  caveat?: string;
  release(): Promise<void>;
}

export type LaunchWant = Pick<HireRequest, 'account' | 'role' | 'model' | 'insteadOf'>;

/** A 0.1.0 hub refuses the fields that it does not know. */
function hireFrom(hub: HubClient, request: HireRequest): Promise<Hire> {
  return hireHere(hub, request).catch((error: unknown) => {
    if (!(error instanceof HubRefusal && error.problem.code === 'invalid_request')) throw error;
    return hireHere(hub, { ...request, attended: undefined, insteadOf: undefined });
  });
}

/** Finds accounts for one launched session, from the hub or failing that by itself. Says nothing: a harness may have the terminal. */
export class Seats {
  constructor(
    private readonly harness: Harness,
    private readonly lead: LaunchedLead,
  ) {}

  /** On an account that may be used in every one of the folders. */
  async take(want: LaunchWant, [cwd, ...others]: string[]): Promise<Seat> {
    const seat = await this.takeFor({ ...want, cwd });
    try {
      for (const folder of others) await (await this.takeFor({ account: seat.accountId, cwd: folder })).release();
      return seat;
    } catch (error) {
      await seat.release();
      throw error;
    }
  }

  private async takeFor(want: HireRequest): Promise<Seat> {
    const request = {
      ...want,
      harness: this.harness.name,
      machine: machineName(),
      attended: !isRunByModel(process.env),
    };
    const hired = await this.hire(request).catch((error: unknown) => {
      // A task has the hub's rules to keep, and nobody to tell that they could not be checked.
      if (error instanceof Unreachable && !process.env.LEEWAY_ATTEMPT_ID) return error;
      throw error;
    });
    if (!(hired instanceof Unreachable)) return this.seatOn(hired.accountChoice, request, hired.id);

    const [view, nowMs] = [keptView(process.env), Date.now()];
    const choice = chooseLocally(request, {
      profiles: await this.ownProfiles(),
      view,
      machine: request.machine,
      nowMs,
    });
    const rules = view
      ? `by the holds and fences of ${durationWords(nowMs - view.heardAtMs)} ago`
      : 'with no word from a hub of holds or fences';
    return {
      ...this.seatOn(choice, request),
      caveat: `${hired.message} Choosing among this machine's accounts, ${rules}.`,
    };
  }

  private async hire(request: HireRequest): Promise<Hire> {
    return hireFrom(await this.hub(), request);
  }

  private async hub(): Promise<HubClient> {
    return new HubClient(nodeTransport(await this.lead.grant(), HUB_PATIENCE_MS));
  }

  private async ownProfiles(): Promise<ProfileReport[]> {
    const read = async (): Promise<ProfileReport[]> =>
      Promise.all((await this.harness.discover()).profiles.map((profile) => this.harness.read(profile)));
    return (await this.lead.profiles()) ?? read();
  }

  private seatOn(choice: AccountChoice, request: HireRequest, firstId?: string): Seat {
    const { harness, accountId, profile: folder, profileLabel: label, model, reason } = choice;
    const name = accountNameOf(choice);
    if (!folder) throw new UserError(`The hub does not know the folder of ${name}. Restart this machine's agent.`);
    let id = firstId;
    const renew = async (): Promise<void> => {
      const hub = await this.hub();
      const kept = id && (await hub.renewHire(id).catch((error: unknown) => !(error instanceof HubRefusal)));
      // The machine slept through the lease, or the hub is back, and the session is still on that account.
      if (!kept) ({ id } = await hireFrom(hub, { ...request, account: accountId }));
    };
    // A renewal that fails is tried again by the next, and a seat that is not ended lapses with its lease.
    const timer = setInterval(() => void renew().catch(() => undefined), RENEW_EVERY_MS).unref();
    const release = async (): Promise<void> => {
      clearInterval(timer);
      if (id) await (await this.hub()).endHire(id);
    };
    return {
      accountId,
      name,
      profile: { harness, label, folder },
      model,
      reason,
      release: () => release().catch(() => undefined),
    };
  }
}
