import { type AccountState, conditionOf, sum } from '@leeway/allocation';
import type { Machine } from '@leeway/protocol';
import type { MachineDirectory } from '../machines/machine-directory.js';
import { type AccountRecord, isLive, type ProfileRecord, workingSeats } from './records.js';

const MOST_MACHINES_NAMED = 3;

/** A profile, and why its machine cannot take work, if it cannot. */
export interface ProfileOnMachine {
  profile: ProfileRecord;
  machine: Machine;
  closed: 'unheard' | 'draining' | null;
}

/**
 * For all the profiles of one account. A removed machine is no place, even before its profiles are deleted.
 * When the vendor refuses the account on one, it does so on all, for as long as that machine is there to say so.
 */
export function placesOf(profiles: readonly ProfileRecord[], directory: MachineDirectory): ProfileOnMachine[] {
  const places = profiles.flatMap((profile): ProfileOnMachine[] => {
    const machine = directory.get(profile.machineId);
    if (!machine || machine.status === 'revoked') return [];
    const closed = machine.status === 'unheard' ? 'unheard' : machine.draining ? 'draining' : null;
    return [{ profile, machine, closed }];
  });
  const refusal = places.find(({ profile, closed }) => profile.refused === 'account' && closed !== 'unheard')?.profile;
  if (!refusal) return places;
  return places.map((place) => ({ ...place, profile: { ...place.profile, usable: false, reason: refusal.reason } }));
}

export function closedWords({ machine, closed }: ProfileOnMachine): string | null {
  return closed && `${machine.name} is ${closed}`;
}

function outOfReach(places: ProfileOnMachine[]): AccountState['outOfReach'] {
  const usable = places.filter(({ profile }) => profile.usable);
  if (usable.length === 0 || usable.some(({ closed }) => !closed)) return null;
  const state = usable.some(({ closed }) => closed === 'unheard') ? 'unheard' : 'draining';
  if (usable.length > MOST_MACHINES_NAMED) return { state, words: 'every machine that has it is unheard or draining' };
  return { state, words: [...new Set(usable.map(closedWords))].sort().join(', ') };
}

/** The account as it can be used from these places. Its quota and seats are the whole fleet's. */
export function stateOf(account: AccountRecord, places: ProfileOnMachine[], nowMs: number): AccountState {
  const { id, harness, name, label, email, plan, reading, hold, policy, benches, cost, trends } = account;
  const { usable, trouble } = conditionOf(places.map(({ profile }) => profile));
  return {
    id,
    harness,
    name,
    label,
    email,
    plan,
    reading,
    hold,
    policy,
    benches,
    cost,
    trends,
    usable,
    trouble,
    machines: [...new Set(places.map(({ machine }) => machine.name))].sort(),
    profiles: account.profiles,
    outOfReach: outOfReach(places),
    seats: account.seats.filter((seat) => isLive(seat, nowMs)).length,
    bookings: workingSeats(account, nowMs).map(({ choice, minutes, isSpare, startedAt }) => ({
      model: choice.model,
      minutes,
      isSpare,
      startedAtMs: startedAt?.getTime() ?? null,
    })),
  };
}

/** How many tasks these places' machines run at once. One that has not said runs one. */
export function tasksAtOnce(places: readonly ProfileOnMachine[]): number {
  const machines = new Set(
    places.filter(({ profile, closed }) => profile.usable && !closed).map(({ machine }) => machine),
  );
  return sum([...machines].map(({ capacity }) => Math.max(1, capacity?.atOnce ?? 1)));
}
