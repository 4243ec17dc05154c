import fc from 'fast-check';
import { decide } from './decide.js';

const OFFER = {
  folders: ['/code'],
  projects: [],
  commands: true,
  harnesses: ['claude'],
  endpoints: [],
  maxPermission: 'full',
};
const NEED = { kind: 'command', cwd: '/code/shop', memoryMiB: 500, companions: [], refusals: {}, signedOut: [] };

function machine(id, more = {}) {
  return {
    id,
    name: id,
    status: 'online',
    connected: true,
    draining: false,
    offer: OFFER,
    load: null,
    capacity: { atOnce: 2 },
    ...more,
  };
}

function load(more) {
  return { budget: { memoryMiB: 4000 }, committed: { memoryMiB: 0 }, heldBy: null, ...more };
}

function place(machines, workloads = {}, need = {}) {
  const fleet = {
    machines,
    workloadOn: ({ id }) => workloads[id] ?? { attempts: 0, minutes: 0 },
    queueOn: () => ({ isFull: false, providerIsBusy: false }),
    accountsOn: () => ({ options: [], shortfall: null }),
  };
  return decide({ ...NEED, ...need }, fleet, 0);
}

describe('decide', () => {
  const [a, b] = [machine('a'), machine('b')];

  it.each([
    ['room over a line', [a, b], { a: { attempts: 2, minutes: 3 } }, {}],
    [
      'the line that ends sooner, not the shorter one',
      [a, b],
      { a: { attempts: 2, minutes: 60 }, b: { attempts: 4, minutes: 6 } },
      {},
    ],
    [
      'a short line over a machine held by other work',
      [machine('a', { load: load({ heldBy: 'cpu' }) }), b],
      { b: { attempts: 2, minutes: 8 } },
      {},
    ],
    [
      'the machine with the memory',
      [machine('a', { load: load({ committed: { memoryMiB: 3800 } }) }), b],
      { a: { attempts: 1, minutes: 4 }, b: { attempts: 1, minutes: 4 } },
      {},
    ],
    ["the lead's own machine, when both have room", [a, b], { b: { attempts: 1, minutes: 4 } }, { home: 'b' }],
    [
      'the machine with its unfinished work, even after a wait',
      [a, b],
      { b: { attempts: 9, minutes: 90 } },
      { begunOn: 'b' },
    ],
    ['another machine than the one that gave it back', [a, b], {}, { leftFrom: 'a' }],
    [
      'a draining machine where its chain has begun',
      [a, machine('b', { draining: true })],
      {},
      { tie: { machineId: 'b', why: '', begun: true } },
    ],
  ])('takes %s', (_, machines, workloads, need) => {
    expect(place(machines, workloads, need).placement.machine).toBe('b');
  });

  it('names what decided', () => {
    const decidedBy = (workloads, need) => place([a, b], workloads, need).placement.decidedBy;
    expect(decidedBy({ a: { attempts: 2, minutes: 3 } }, {})).toBe('it could start soonest on b');
    expect(decidedBy({}, { machineId: 'b' })).toBe('it named b');
    expect(decidedBy({}, { tie: { machineId: 'b', why: 'Its edits so far are on b' } })).toBe(
      'its edits so far are on b',
    );
  });

  it('refuses with the fix for the machine that came nearest', () => {
    const machines = [
      machine('a', { offer: { ...OFFER, folders: [] } }),
      machine('b', { offer: { ...OFFER, commands: false } }),
    ];
    expect(place(machines).refusal.detail).toBe('b does not allow plain commands. On b, run: leeway allow --commands');
  });

  it('says which tie keeps a task from the machine that it names', () => {
    const refusal = (need) => place([machine('a'), machine('b')], {}, need).refusal.detail;
    const tie = (machineId) => ({ machineId, why: `Its worktree is on ${machineId}`, begun: true });
    expect(refusal({ machineId: 'b', tie: tie('a') })).toBe('Its worktree is on a, so it cannot name another machine.');
    expect(refusal({ tie: tie('gone') })).toBe('Its worktree is on gone, which was removed.');
    expect(refusal({ machineId: 'b', companions: [{ ...NEED, machineId: 'a' }] })).toContain('these name several');
  });

  it('either chooses a machine that can take the task or says why not, whatever order the machines come in', () => {
    const traits = fc.record({
      connected: fc.boolean(),
      draining: fc.boolean(),
      commands: fc.boolean(),
      attempts: fc.nat(6),
    });
    fc.assert(
      fc.property(fc.array(traits, { maxLength: 6 }), (fleet) => {
        const machines = fleet.map(({ commands, ...state }, index) =>
          machine(`m${index}`, { ...state, offer: { ...OFFER, commands } }),
        );
        const workloads = Object.fromEntries(
          fleet.map(({ attempts }, index) => [`m${index}`, { attempts, minutes: 4 * attempts }]),
        );
        const { placement, refusal } = place(machines, workloads);
        const able = machines.filter(({ connected, draining, offer }) => connected && !draining && offer.commands);

        if (able.length > 0) expect(able.map(({ name }) => name)).toContain(placement.machine);
        else expect(placement).toMatchObject({ machine: null, waiting: { reason: 'machine' } });
        expect(refusal === null).toBe(fleet.some(({ commands }) => commands));
        expect(place(machines.toReversed(), workloads).placement).toEqual(placement);
      }),
      { seed: 5 },
    );
  });
});
