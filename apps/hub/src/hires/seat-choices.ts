import {
  type AllocationSettings,
  byKeys,
  type Choice,
  choose,
  explain,
  fenceAgainst,
  fencesOf,
  isoTime,
  type Obstacle,
  rankAccounts,
  resolveWant,
  type Shortfall,
  shortfallOf,
  type SpareWant,
  type Standing,
  type Verdict,
  type Want,
  withKeptBack,
} from '@leeway/allocation';
import type { AccountChoice, HireDefaults } from '@leeway/protocol';
import type { AccountLookup } from '../accounts/account-index.js';
import { closedWords, type ProfileOnMachine, placesOf, stateOf, tasksAtOnce } from '../accounts/account-states.js';
import type { AccountRecord } from '../accounts/records.js';
import type { MachineDirectory } from '../machines/machine-directory.js';
import { invalidField, Refusal } from '../platform/refusal.js';
import { workFoldersFinder } from './work-folders.js';

export interface SeatWant extends HireDefaults, Pick<Want, 'minutes' | 'canWait'> {
  role?: string;
  cwd?: string;
  /** For work that a task hands out: the folder that this task was given. */
  parentCwd?: string;
  /** Leaves out the options on every account but the best, which in a large fleet saves most of the work. */
  bestOnly?: boolean;
  /** Set for spare work, with the accounts that other work is waiting for. */
  spare?: { awaitedAccountIds: ReadonlySet<string> };
  /** The owner's own session, for which the kept-back share was kept. */
  useKeptBack?: boolean;
  /** The id of an account to leave out, even if the settings name it. */
  insteadOf?: string;
  /** Only this machine. */
  machineId?: string;
  /** Only these machines, each with the work's folder there. Whoever lists a draining one means it. */
  sites?: { machineId: string; cwd?: string }[];
}

/** One account through one profile on one machine. */
export interface SeatOption {
  verdict: 'possible' | 'ruled-out';
  /** 0 for the best account, and the same for each place that has it. */
  preference: number;
  machineId: string;
  /** Its reason says why the work would go here, or why it cannot. */
  choice: AccountChoice;
  minutes: number | null;
  retryAt?: string;
}

export interface Choices {
  /** Those that are possible first, and the best account first. */
  options: SeatOption[];
  named: boolean;
  /** Set when no option is possible. */
  shortfall: Shortfall | null;
}

export interface ChoiceInputs {
  accounts: AccountLookup;
  directory: MachineDirectory;
  settings: AllocationSettings;
  nowMs: number;
}

type WorkPlace = ProfileOnMachine & { fence: Obstacle | null };
type AccountInReach = { account: AccountRecord; places: WorkPlace[] };

function candidatesFor(
  { sites, machineId, cwd, parentCwd }: SeatWant,
  { accounts, directory }: ChoiceInputs,
): AccountInReach[] {
  const folders = sites && new Map(sites.map((site) => [site.machineId, site.cwd]));
  const fences = fencesOf(accounts.all());
  const workFolders = workFoldersFinder(fences, directory, parentCwd);
  return accounts.all().flatMap((account) => {
    const anywhere = placesOf(account.profiles, directory);
    const places = anywhere
      .filter(({ machine: { id } }) => (folders?.has(id) ?? true) && id === (machineId ?? id))
      .map((place): WorkPlace => {
        const folder = folders?.get(place.machine.id) ?? cwd;
        const closed = sites && place.closed === 'draining' ? null : place.closed;
        const fence = fenceAgainst(fences, account.id, workFolders(place.machine, folder));
        return { profile: place.profile, machine: place.machine, closed, fence };
      });
    return anywhere.length > 0 ? { account, places } : [];
  });
}

/** A label is looked for where the work can go before it is looked for in the whole fleet. */
function resolve(request: SeatWant, candidates: AccountInReach[], settings: AllocationSettings): Want {
  const among = (some: AccountInReach[]): ReturnType<typeof resolveWant> =>
    resolveWant(
      request,
      some.map(({ account }) => account),
      settings,
    );
  const nearby = among(candidates.filter(({ places }) => places.length > 0));
  const want = 'code' in nearby && nearby.code === 'account_unavailable' ? among(candidates) : nearby;
  if ('code' in want) throw want.field ? invalidField(want.field, want.detail) : new Refusal(want.code, want.detail);
  const { minutes, canWait, spare } = request;
  return { ...want, minutes, canWait, spare: spare && spareWant(spare.awaitedAccountIds, candidates) };
}

function spareWant(awaitedAccountIds: ReadonlySet<string>, candidates: AccountInReach[]): SpareWant {
  const places = new Map(candidates.map(({ account, places }) => [account.id, places]));
  return { awaitedAccountIds, placesFor: (accountId) => tasksAtOnce(places.get(accountId) ?? []) };
}

function objectionTo(places: WorkPlace[]): Obstacle | null {
  if (places.length === 0) return { kind: 'out-of-reach', words: 'not signed in on a machine that can take this work' };
  const open = places.filter(({ profile, closed }) => profile.usable && !closed);
  return open.every(({ fence }) => fence) ? (open[0]?.fence ?? null) : null;
}

function optionsOn(
  { account, places }: AccountInReach,
  { choice, verdict, preference }: { choice: Choice; verdict: Verdict; preference: number },
  nowMs: number,
): SeatOption[] {
  const reason = explain(choice, verdict, nowMs);
  const lifts = verdict.grade === 'ruled-out' ? verdict.obstacle.lifts : undefined;
  const seatsOn = ({ machine }: ProfileOnMachine): number =>
    account.seats.filter(({ machineId }) => machineId === machine.id).length;

  return places.toSorted(byKeys((place) => [seatsOn(place), place.machine.name, place.profile.label])).map((place) => {
    const { machine, profile, fence } = place;
    const unusable = profile.usable ? null : `not usable on ${machine.name}: ${profile.reason ?? 'no reason given'}`;
    const ownObjection = unusable ?? closedWords(place) ?? fence?.words;
    return {
      verdict: verdict.grade === 'ruled-out' || ownObjection ? 'ruled-out' : 'possible',
      preference,
      machineId: machine.id,
      minutes: choice.want.minutes ?? null,
      retryAt: lifts && !ownObjection ? isoTime(lifts.atMs) : undefined,
      choice: {
        harness: account.harness,
        account: account.label,
        accountName: account.name,
        accountId: account.id,
        machine: machine.name,
        profile: profile.folder,
        profileLabel: profile.label,
        model: choice.want.model ?? null,
        reason: ownObjection ?? reason,
      },
    };
  });
}

function scopeWords(candidates: AccountInReach[]): string {
  const [only, other] = new Set(candidates.flatMap(({ places }) => places.map(({ machine }) => machine.name)));
  return only && !other ? `on ${only}` : 'on the machines that can take it';
}

/** Every way to seat the work, each with its verdict. It books nothing. */
export function choicesFor(request: SeatWant, fleet: ChoiceInputs): Choices {
  const { settings, nowMs } = fleet;
  const everywhere = candidatesFor(request, fleet);
  const resolved = resolve(request, everywhere, settings);
  const want = resolved.named?.accountId === request.insteadOf ? { ...resolved, named: undefined } : resolved;
  const candidates = everywhere.filter(
    ({ account, places }) =>
      account.id !== request.insteadOf && (places.length > 0 || account.id === want.named?.accountId),
  );
  const byId = new Map(candidates.map((candidate) => [candidate.account.id, candidate]));

  const states = candidates
    .map(({ account, places }) => stateOf(account, places, nowMs))
    .map((state) => (request.useKeptBack ? withKeptBack(state) : state));
  const objection = ({ account }: Standing): Obstacle | null => objectionTo(byId.get(account.id)?.places ?? []);
  const scope = everywhere.some(({ places }) => places.length === 0) ? scopeWords(candidates) : undefined;
  const choice = choose(rankAccounts(states, settings, nowMs), want, { settings, nowMs, scope, objection });

  const options = choice.verdicts.slice(0, request.bestOnly ? 1 : undefined).flatMap((verdict, preference) => {
    const candidate = byId.get(verdict.standing.account.id);
    return candidate ? optionsOn(candidate, { choice, verdict, preference }, nowMs) : [];
  });
  const possible = options.filter(({ verdict }) => verdict === 'possible');
  return {
    options: [...possible, ...options.filter(({ verdict }) => verdict === 'ruled-out')],
    named: want.named !== undefined,
    shortfall: possible.length > 0 ? null : shortfallOf(choice, nowMs),
  };
}
