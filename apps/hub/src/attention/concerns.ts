import { type AllocationSettings, byKeys, type Nameable, resolveWant } from '@leeway/allocation';
import {
  type Account,
  type AccountCondition,
  type Concern,
  durationWords,
  HARNESSES,
  type Machine,
  type Recommendation,
  type Risk,
  SECOND_MS,
} from '@leeway/protocol';

export interface FleetState {
  accounts: readonly Account[];
  /** The same accounts, as a hire may name them. */
  nameable: readonly Nameable[];
  recommendations: readonly Recommendation[];
  risks: readonly Risk[];
  machines: readonly Machine[];
  settings: AllocationSettings;
}

/** No reset mends these. */
const NEEDS_THE_OWNER: readonly AccountCondition['state'][] = ['unusable', 'blocked'];

/** What the owner should act on. What has stopped work comes before what only might, and a cause before its effects. */
export function concernsIn(fleet: FleetState): Concern[] {
  const concerns = [
    ...settingsConcerns(fleet),
    ...fleet.machines.flatMap((machine) => machineConcerns(machine, fleet)),
    ...fleet.recommendations.flatMap((recommendation) => hireConcerns(recommendation, fleet)),
    ...fleet.accounts.flatMap((account) => accountConcerns(account, fleet)),
  ];
  return concerns.sort(byKeys(({ tone }) => [tone !== 'danger']));
}

function settingsConcerns({ nameable, settings }: FleetState): Concern[] {
  const ofDefault = resolveWant({}, nameable, settings);
  const withoutDefault = { ...settings, fleet: { ...settings.fleet, default: {} } };
  const concerns = Object.keys(settings.roles).flatMap((role): Concern[] => {
    const want = resolveWant({ role }, nameable, withoutDefault);
    if (!('code' in want)) return [];
    const trouble = 'Its hires are refused';
    return [{ kind: 'settings', tone: 'warning', subject: `Role ${role}`, role, trouble, words: want.detail }];
  });
  if (!('code' in ofDefault)) return concerns;
  const [subject, trouble] = ['The fleet default', 'Hires are refused'];
  return [{ kind: 'settings', tone: 'danger', subject, trouble, words: ofDefault.detail }, ...concerns];
}

function machineConcerns({ name, status, info }: Machine, { accounts, machines }: FleetState): Concern[] {
  const about = { kind: 'machine', subject: name, machine: name } as const;
  if (status === 'revoked') return [];
  if (status === 'online') {
    return (info?.problems ?? []).map((words) => ({ ...about, tone: 'warning', trouble: 'Needs a fix', words }));
  }
  const isFleetStopped =
    !machines.some((other) => other.status === 'online' && other.connected && !other.draining) ||
    (accounts.some((account) => account.machines.includes(name)) && !accounts.some(({ eligible }) => eligible));
  const effect = isFleetStopped ? 'No other machine can take its work' : 'It gets no new work until it is back';
  const words = `${effect}. Check that it is awake and that its agent is running.`;
  return [{ ...about, tone: isFleetStopped ? 'danger' : 'warning', trouble: 'Unheard', words }];
}

function hireConcerns({ harness, accountId, reason }: Recommendation, { accounts }: FleetState): Concern[] {
  // An eligible account that is fenced serves the work that it is meant for.
  const open = accounts.filter((account) => account.harness === harness && account.eligible);
  if (accountId !== null || (open.length > 0 && open.every(({ policy }) => policy.folders.length > 0))) return [];
  return [{ kind: 'hires', tone: 'danger', subject: HARNESSES[harness].title, trouble: 'No next hire', words: reason }];
}

/** A warning counts from the reading, and the account's headline from now. Only one of them may name a time. */
function staleWords(ageSeconds: number): string {
  return `It was on pace to run out when last read, ${durationWords(ageSeconds * SECOND_MS)} ago. It may have less left now.`;
}

function accountConcerns(account: Account, { accounts, risks }: FleetState): Concern[] {
  const { id, harness, name, condition, nextHire, reason, usage } = account;
  const about = { kind: 'account', subject: `${HARNESSES[harness].title} ${name}`, accountId: id } as const;
  const warned = risks.filter(({ accountId }) => accountId === id);
  if (warned.length > 0) {
    return warned.map(({ kind, words }) =>
      kind === 'ran-out'
        ? { ...about, tone: 'danger', trouble: 'Used up', words }
        : {
            ...about,
            tone: 'warning',
            trouble: 'Running out',
            words: usage?.stale ? staleWords(usage.ageSeconds) : words,
          },
    );
  }
  // Too near its reset for a warning, yet there is nowhere else for its harness's work to go.
  const isLastHope =
    nextHire &&
    condition.state === 'running-out' &&
    !accounts.some((other) => other.harness === harness && other.condition.state === 'ready');
  if (!isLastHope && !NEEDS_THE_OWNER.includes(condition.state)) return [];
  return [{ ...about, tone: 'warning', trouble: condition.label, words: reason }];
}
