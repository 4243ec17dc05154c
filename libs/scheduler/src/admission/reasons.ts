import type { RoomReason, Waiting } from '@leeway/protocol';
import type { ScheduledTask } from '../types.js';
import type { Ledger } from './ledger.js';
import type { Objection, Shortage } from './rules.js';

export type Reason = Pick<Waiting, 'reason' | 'words' | 'on' | 'retryAt'>;

const LONGEST_NAME = 80;

/** An objection as a person reads it. */
export function reasonFor(objection: Objection, ledger: Ledger, { leadId }: Pick<ScheduledTask, 'leadId'>): Reason {
  switch (objection.code) {
    case 'after': {
      const { prerequisites } = objection;
      const others = prerequisites.length > 1 ? ` and ${prerequisites.length - 1} more` : '';
      const words = `Starts after ${quoted(prerequisites[0]?.title ?? '')}${others}`;
      return { reason: 'after', words, on: prerequisites.map(({ taskId }) => taskId) };
    }
    case 'conflict': {
      const { name, on } = seenBy(leadId, objection.conflict.with);
      const words = `Starts when ${name} finishes: both change ${shortened(objection.conflict.path)}`;
      return { reason: 'conflict', words, on };
    }
    case 'held':
      return heldReason(objection.by, ledger);
    case 'swelling': {
      const { name, on } = seenBy(leadId, objection.task);
      return { reason: 'memory', words: `Waiting for memory: ${name} is using far more than expected`, on };
    }
    case 'provider-paused': {
      const words = `${objection.provider.name} asked Leeway to slow down`;
      return { reason: 'provider', words, retryAt: new Date(objection.untilMs).toISOString() };
    }
    case 'provider-full':
      return {
        reason: 'provider-busy',
        words: `Waiting for ${objection.provider.name}: it takes ${objection.atOnce} at a time`,
      };
    case 'ceiling':
      return ceilingReason(ledger);
    case 'short':
      return shortageReason(objection.of, ledger);
    case 'reserved': {
      const { name, on } = seenBy(leadId, objection.for);
      return { reason: 'room', words: `Keeping room for ${name}, which goes first`, on };
    }
  }
}

/** A lead sees only its own tasks, and learns no more of another's than that it is there. */
function seenBy(leadId: string | null, other: ScheduledTask): { name: string; on?: string[] } {
  const isSeen = leadId === null || other.leadId === leadId;
  return isSeen ? { name: quoted(other.title), on: [other.id] } : { name: 'other work' };
}

/** Why `room()` is closed, for whatever it holds: a task, a managed command or a harness's shell. */
export const HELD_WORDS: Record<RoomReason, string> = {
  stopping: 'Waiting while Leeway stops',
  recovering: 'Waiting while Leeway recovers',
  'not-measured': 'Waiting for a fresh reading of this computer',
  memory: 'Waiting for memory: this computer is short of it',
  cpu: 'Waiting for the processor: this computer is busy',
  easing: 'Waiting a moment: this computer was just busy',
};

function heldReason(by: RoomReason, ledger: Ledger): Reason {
  if (by === 'memory' || by === 'cpu') return shortageReason(by, ledger);
  return { reason: by === 'easing' ? 'room' : 'recovering', words: HELD_WORDS[by] };
}

function ceilingReason({ places, limits }: Ledger): Reason {
  const only = places.length === 1 ? places[0]?.task : undefined;
  if (only) return { reason: 'room', words: `Starts when ${quoted(only.title)} finishes`, on: [only.id] };
  const toFinish = places.length - limits.ceiling + 1;
  const words = `Starts when ${toFinish === 1 ? 'one' : toFinish} of the ${places.length} working`;
  return { reason: 'room', words: `${words} ${toFinish === 1 ? 'finishes' : 'finish'}` };
}

function shortageReason(of: Shortage, { places, input, committed, limits, heavyWorking: heavy }: Ledger): Reason {
  const waitingFor = of === 'memory' ? 'Waiting for memory' : 'Waiting for the processor';
  const { commands } = input.machine;

  if (of === 'cpu' && commands > 0)
    return { reason: of, words: `${waitingFor}: ${counted(commands, 'command')} running` };
  // Tasks that hold little of their budget are not why memory is short: other programs are.
  const holdLittle = of === 'memory' && heavy === 0 && committed.memoryMiB < limits.budget.memoryMiB / 2;
  if (places.length === 0 || holdLittle) return { reason: of, words: HELD_WORDS[of] };
  const tasks = heavy > 0 ? counted(heavy, 'heavy task') : counted(places.length, 'task');
  return { reason: of, words: `${waitingFor}: ${tasks} working` };
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function quoted(title: string): string {
  return `“${shortened(title)}”`;
}

/** By code point, since half a surrogate pair cannot be stored. */
function shortened(name: string): string {
  if (name.length <= LONGEST_NAME) return name;
  return `${Array.from(name)
    .slice(0, LONGEST_NAME - 1)
    .join('')}…`;
}
