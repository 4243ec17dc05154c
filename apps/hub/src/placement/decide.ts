import { byKeys, type Shortfall } from '@leeway/allocation';
import type { AccountChoice, Candidate, Machine, Placement } from '@leeway/protocol';
import { type Hindrance, hindranceOf } from './hindrance.js';
import type { Need } from './need.js';
import { type Backlog, NO_BACKLOG, type Outlook, outlookOn } from './outlook.js';
import { type Site, siteOn } from './sites.js';

/** One account on one machine, as the booking desk judges it. */
export interface AccountOption {
  verdict: 'possible' | 'ruled-out';
  /** 0 is the best account. */
  preference: number;
  machineId: string;
  choice: AccountChoice;
}

/** What the fleet has to give. */
interface Supply<Option extends AccountOption> {
  machines: readonly Machine[];
  backlogs: ReadonlyMap<string, Backlog>;
  accountsOn(sites: { machineId: string; cwd: string }[]): { options: Option[]; shortfall: Shortfall | null };
}

/** A machine, with an account if the work needs one. */
export interface Pairing<Option> {
  site: Site;
  outlook: Outlook;
  option: Option | null;
  objection: string | null;
}

export interface Decision<Option> {
  placement: Placement;
  chosen: Pairing<Option> | null;
  refusal: Hindrance['refusal'];
}

const MOST_CANDIDATES = 100;

/** Where the task can start soonest, and on the best account there. A dry run is this, with nothing written. */
export function decide<Option extends AccountOption>(
  need: Need,
  fleet: Supply<Option>,
  nowMs: number,
): Decision<Option> {
  const sites = fleet.machines.filter(({ status }) => status !== 'revoked').map((machine) => siteOn(machine, need));
  const open = sites.filter(({ objection }) => !objection);
  const accounts =
    need.kind === 'harness' ? fleet.accountsOn(open.map(({ machine, cwd }) => ({ machineId: machine.id, cwd }))) : null;
  const pairings = sites.flatMap((site) => pairingsOn(site, need, fleet, accounts?.options)).sort(soonestFirst(need));
  const chosen = pairings.find(({ objection }) => objection === null) ?? null;
  const hindrance = chosen ? null : hindranceOf(sites, need, accounts?.shortfall ?? null);

  const placement: Placement = {
    decidedAt: new Date(nowMs).toISOString(),
    machine: chosen?.site.machine.name ?? null,
    accountChoice: chosen?.option?.choice ?? null,
    waiting: hindrance?.waiting ?? null,
    candidates: pairings.slice(0, MOST_CANDIDATES).map((pairing) => candidateOf(pairing, pairing === chosen)),
  };
  return { placement, chosen, refusal: hindrance?.refusal ?? null };
}

function pairingsOn<Option extends AccountOption>(
  site: Site,
  need: Need,
  { backlogs }: Supply<Option>,
  options: Option[] | undefined,
): Pairing<Option>[] {
  const { machine } = site;
  const base = { site, outlook: outlookOn(machine, backlogs.get(machine.id) ?? NO_BACKLOG, need), option: null };
  if (site.objection || !options) return [{ ...base, objection: site.objection?.words ?? null }];
  const here = options.filter(({ machineId }) => machineId === machine.id);
  if (here.length === 0) return [{ ...base, objection: `${machine.name} has no account for it` }];
  return here.map((option) => ({ ...base, option, objection: objectionToAccount(option, machine, need) }));
}

function objectionToAccount({ verdict, choice }: AccountOption, machine: Machine, { signedOut }: Need): string | null {
  if (verdict === 'ruled-out') return choice.reason;
  if (!machine.offer?.harnesses.includes(choice.harness)) return `${machine.name} does not have ${choice.harness}`;
  const wasSignedOut = signedOut.some((each) => each.machineId === machine.id && each.accountId === choice.accountId);
  return wasSignedOut ? `found signed out on ${machine.name}` : null;
}

function soonestFirst({ begunOn, home }: Need): (one: Pairing<AccountOption>, other: Pairing<AccountOption>) => number {
  const order = byKeys(({ site, outlook, option, objection }: Pairing<AccountOption>) => [
    objection !== null,
    site.objection !== null,
    site.machine.id !== begunOn,
    outlook.startsInMinutes,
    option?.preference ?? 0,
    site.machine.id !== home,
    outlook.fullness,
  ]);
  return (one, other) => order(one, other) || one.site.machine.name.localeCompare(other.site.machine.name);
}

function candidateOf({ site, outlook, option, objection }: Pairing<AccountOption>, isChosen: boolean): Candidate {
  return {
    machine: site.machine.name,
    account: option?.choice.account ?? null,
    accountId: option?.choice.accountId ?? null,
    verdict: isChosen ? 'chosen' : objection === null ? 'possible' : 'ruled-out',
    reason: objection ?? (option ? `${outlook.words}; ${option.choice.reason}` : outlook.words),
  };
}
