import type { Shortfall } from '@leeway/allocation';
import { type AccountChoice, accountNameOf, type Candidate, type Machine, type Placement } from '@leeway/protocol';
import type { Need } from './need.js';
import { type NoPlace, noPlaceFor } from './no-place.js';
import { bestFirst, decidingRule } from './preferences.js';
import { NO_WORKLOAD, type RoomEstimate, roomOn, type Workload } from './room.js';
import { type Site, siteOn } from './sites.js';

/** One account on one machine, as booking judges it. */
export interface AccountOption {
  verdict: 'possible' | 'ruled-out';
  /** 0 is the best account. */
  preference: number;
  machineId: string;
  choice: AccountChoice;
}

/** What a task would find waiting on a machine. */
export interface QueueThere {
  /** Enough wait there already, so it should stay in the line. */
  isFull: boolean;
  providerIsBusy: boolean;
}

/** What the fleet has to give one task. */
export interface Supply<Option extends AccountOption> {
  machines: readonly Machine[];
  workloadOn(machine: Machine): Workload;
  queueOn(machine: Machine, option: Option | null): QueueThere;
  accountsOn(sites: { machineId: string; cwd: string }[]): { options: Option[]; shortfall: Shortfall | null };
}

/** A machine, with an account if the work needs one. */
export interface Pairing<Option> {
  site: Site;
  room: RoomEstimate;
  queue: QueueThere;
  option: Option | null;
  objection: string | null;
}

export interface Decision<Option> {
  placement: Placement;
  /** The best there is, though its queue may be full. */
  chosen: Pairing<Option> | null;
  refusal: NoPlace['refusal'];
}

const MOST_CANDIDATES = 100;
const NO_QUEUE: QueueThere = { isFull: false, providerIsBusy: false };

/** Where the task can start soonest, and on the best account there. A dry run is this, with nothing written. */
export function decide<Option extends AccountOption>(
  need: Need,
  supply: Supply<Option>,
  nowMs: number,
): Decision<Option> {
  const sites = supply.machines.filter(({ status }) => status !== 'revoked').map((machine) => siteOn(machine, need));
  const open = sites.filter(({ objection }) => !objection);
  const accounts =
    need.kind === 'harness'
      ? supply.accountsOn(open.map(({ machine, cwd }) => ({ machineId: machine.id, cwd })))
      : null;
  const pairings = sites.flatMap((site) => pairingsOn(site, need, supply, accounts?.options)).sort(bestFirst(need));
  const [chosen = null, ...others] = pairings.filter(({ objection }) => objection === null);
  const noPlace = chosen ? null : noPlaceFor(sites, need, accounts?.shortfall ?? null);

  const placement: Placement = {
    decidedAt: new Date(nowMs).toISOString(),
    machine: chosen?.site.machine.name ?? null,
    accountChoice: null,
    waiting: noPlace?.waiting ?? null,
    candidates: pairings.slice(0, MOST_CANDIDATES).map((pairing) => candidateOf(pairing, pairing === chosen)),
    ...(chosen && explained(chosen, others, need)),
  };
  return { placement, chosen, refusal: noPlace?.refusal ?? null };
}

/** When a better account was passed over, that is what needs explaining. */
function explained(
  chosen: Pairing<AccountOption>,
  others: Pairing<AccountOption>[],
  need: Need,
): Pick<Placement, 'accountChoice' | 'decidedBy'> {
  const { option } = chosen;
  const better = others.find((other) => (other.option?.preference ?? 0) < (option?.preference ?? 0));
  const decidedBy = decidingRule(chosen, better ?? others[0], need);
  if (!option || !better?.option) return { accountChoice: option?.choice ?? null, decidedBy };
  const reason = `chosen over ${accountNameOf(better.option.choice)}, since ${decidedBy}; ${option.choice.reason}`;
  return { accountChoice: { ...option.choice, reason }, decidedBy };
}

function pairingsOn<Option extends AccountOption>(
  site: Site,
  need: Need,
  supply: Supply<Option>,
  options: Option[] | undefined,
): Pairing<Option>[] {
  const { machine } = site;
  const room = roomOn(machine, site.objection ? NO_WORKLOAD : supply.workloadOn(machine), need);
  const pairing = (option: Option | null, objection: string | null): Pairing<Option> => {
    return { site, room, option, objection, queue: objection === null ? supply.queueOn(machine, option) : NO_QUEUE };
  };
  if (site.objection || !options) return [pairing(null, site.objection?.words ?? null)];
  const here = options.filter(({ machineId }) => machineId === machine.id);
  if (here.length === 0) return [pairing(null, `${machine.name} has no account for it`)];
  return here.map((option) => pairing(option, objectionToAccount(option, machine, need)));
}

function objectionToAccount({ verdict, choice }: AccountOption, machine: Machine, { signedOut }: Need): string | null {
  if (verdict === 'ruled-out') return choice.reason;
  if (!machine.offer?.harnesses.includes(choice.harness)) return `${machine.name} does not have ${choice.harness}`;
  const wasSignedOut = signedOut.some((each) => each.machineId === machine.id && each.accountId === choice.accountId);
  return wasSignedOut ? `found signed out on ${machine.name}` : null;
}

function candidateOf({ site, room, option, objection }: Pairing<AccountOption>, isChosen: boolean): Candidate {
  return {
    machine: site.machine.name,
    account: option?.choice.account ?? null,
    accountName: option?.choice.accountName,
    accountId: option?.choice.accountId ?? null,
    verdict: isChosen ? 'chosen' : objection === null ? 'possible' : 'ruled-out',
    reason: objection ?? (option ? `${room.words}; ${option.choice.reason}` : room.words),
  };
}
