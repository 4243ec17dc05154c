import { outcomeKindSchema } from '@leeway/protocol';
import fc from 'fast-check';
import { rowOf, stateOf } from './task-state.js';
import { transition } from './transition.js';

const RULES = { now: new Date('2027-01-04T09:00:00Z'), maxAttempts: 3 };
const ACCOUNT = { accountId: 'work', model: null };
const waitingFor = (reason) => ({ reason, words: reason, canStartNow: false });

const submitted = (repeatable = false) => ({
  facts: { id: 'task', spec: { repeatable }, estimate: { minutes: 4 }, startedAt: null, cwd: '/code' },
  phase: { name: 'in-line', waiting: null },
  former: [],
});
const offer = (id, booked = true) => ({
  type: 'offer',
  booked,
  attempt: { id, machineId: 'mini', machineName: 'mini', cwd: '/code', accountChoice: ACCOUNT },
});
const ended = (attemptId, kind, more = {}) => ({ type: 'ended', attemptId, outcome: { kind, ...more } });

/** `back` says which attempt a report is about: 0 is the latest. */
const back = fc.constantFrom(0, 0, 0, 1, 2);
const anyEvent = fc.oneof(
  { weight: 4, arbitrary: fc.record({ type: fc.constant('offer'), booked: fc.boolean() }) },
  {
    weight: 4,
    arbitrary: fc.record({
      type: fc.constant('ended'),
      back,
      outcome: fc.record({
        kind: fc.oneof(fc.constantFrom('limit', 'withdrawn', 'slowed'), fc.constantFrom(...outcomeKindSchema.options)),
        resumed: fc.boolean(),
        setAside: fc.constantFrom(undefined, undefined, undefined, 'account', 'model'),
      }),
    }),
  },
  { weight: 3, arbitrary: fc.record({ type: fc.constant('started'), back, startedAt: fc.constant(RULES.now) }) },
  fc.record({
    type: fc.constant('queued'),
    back,
    unstored: fc.boolean(),
    waiting: fc.constantFrom('room', 'after').map(waitingFor),
  }),
  fc.record({ type: fc.constant('listed'), back, missing: fc.boolean() }),
  fc.record({ type: fc.constant('unheard'), since: fc.constantFrom(null, RULES.now) }),
  fc.constant({ type: 'wait', waiting: waitingFor('quota') }),
  fc.constantFrom(
    { type: 'withdraw' },
    { type: 'abandon', reason: 'Unheard' },
    { type: 'amend', facts: { priority: 'high' } },
  ),
  fc.constantFrom(
    { type: 'stop' },
    { type: 'stop' },
    { type: 'skip', reason: 'Skipped' },
    { type: 'fail', reason: 'Failed' },
  ),
);

/** Each step, with the task as a row before and after it. */
function play(events, repeatable = false) {
  let task = submitted(repeatable);
  return events.map((drawn, index) => {
    const before = rowOf(task);
    const event =
      drawn.type === 'offer' && !drawn.attempt
        ? offer(`attempt${index}`, drawn.booked)
        : 'back' in drawn
          ? { ...drawn, attemptId: before.attempts.at(-1 - drawn.back)?.id ?? 'unknown' }
          : drawn;
    const result = transition(task, event, RULES);
    task = result.task;
    return { event, before, after: rowOf(task), ...result };
  });
}

function inAnyOrder(check) {
  const histories = fc.array(anyEvent, { maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(histories, fc.boolean(), (events, repeatable) => void check(play(events, repeatable))),
    { seed: 12, numRuns: 400 },
  );
}

const endOf = ({ status, reason, endedAt, result, exitCode }) => ({ status, reason, endedAt, result, exitCode });

describe('whatever the order of events', () => {
  it('an ended task stays as it ended, and says so once', () => {
    inAnyOrder((steps) => {
      const from = steps.findIndex(({ after }) => after.endedAt !== null);
      const announced = steps.filter(({ effects }) => effects.some(({ type }) => type === 'announce-end'));
      expect(announced).toEqual(from < 0 ? [] : [steps[from]]);
      if (from >= 0)
        expect(steps.slice(from).map(({ after }) => endOf(after))).toEqual(
          steps.slice(from).map(() => endOf(steps[from].after)),
        );
    });
  });

  it('one attempt speaks at a time, and any other that is open is told to stop', () => {
    inAnyOrder((steps) => {
      for (const { event, before, after } of steps) {
        const others = after.attempts.filter(({ id, state }) => id !== after.attemptId && state !== 'ended');
        expect(others.filter(({ wanted }) => wanted !== 'stop')).toEqual([]);
        if ('attemptId' in event && event.attemptId !== before.attemptId) {
          expect({ ...after, attempts: null }).toEqual({ ...before, attempts: null });
        }
      }
    });
  });

  it('an attempt only moves forwards', () => {
    const order = ['offered', 'queued', 'running', 'ended'];
    inAnyOrder((steps) => {
      const movedBack = steps.filter(({ before, after }) =>
        before.attempts.some(({ state }, index) => order.indexOf(after.attempts[index].state) < order.indexOf(state)),
      );
      expect(movedBack).toEqual([]);
    });
  });

  it('only the attempt that speaks has a booking, and it has one while it runs', () => {
    inAnyOrder((steps) => {
      const booked = new Set();
      for (const { effects, after } of steps) {
        for (const { type, attempt } of effects) {
          if (type === 'book') booked.add(attempt.id);
          if (type === 'release') booked.delete(attempt.id);
        }
        expect([...booked].filter((id) => id !== after.attemptId)).toEqual([]);
        if (after.status === 'running') expect(booked.size).toBe(1);
      }
    });
  });

  it('nothing is offered after a stop, and nothing starts once that is confirmed', () => {
    inAnyOrder((steps) => {
      const asked = steps.findIndex(({ event }) => event.type === 'stop');
      for (const { before, after } of asked < 0 ? [] : steps.slice(asked)) {
        expect(after.attempts).toHaveLength(steps[asked].before.attempts.length);
        expect(after.endedAt !== null || after.attempts.at(-1).wanted === 'stop').toBe(true);
        if (before.status === 'stopped') expect(after.status).toBe('stopped');
      }
    });
  });

  it('a row holds the whole state', () => {
    inAnyOrder((steps) => {
      for (const { task, after } of steps) expect(stateOf(after)).toEqual(task);
    });
  });
});

describe('trouble that is not the task’s own', () => {
  const tries = (count, more) =>
    Array.from({ length: count }, (_, index) => [
      offer(`a${index}`),
      ended(`a${index}`, 'limit', more),
      { type: 'wait', waiting: waitingFor('quota') },
    ]).flat();
  const wakesIn = (steps) => steps.flatMap(({ effects }) => effects.filter(({ type }) => type === 'wake'));

  it('does not count against its attempts, and is no hand-on', () => {
    const [counted, excused] = [play(tries(3, {})), play(tries(5, { setAside: 'account' }))];
    expect([counted.at(-1).after.status, wakesIn(counted).length]).toEqual(['failed', 2]);
    expect([excused.at(-1).after.status, wakesIn(excused).length]).toEqual(['queued', 0]);
  });

  it('leaves a task unstarted when its machine turns it down while preparing', () => {
    const steps = play([offer('a'), { type: 'started', attemptId: 'a', startedAt: RULES.now }, ended('a', 'refused')]);
    expect(steps.at(-1).after).toMatchObject({ status: 'queued', startedAt: null, attemptId: null });
  });
});
