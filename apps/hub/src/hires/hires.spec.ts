import { Database } from '@leeway/database';
import { hireSchema, HOUR_MS, LIMITS, MINUTE_MS } from '@leeway/protocol';
import { AccountLedger } from '../accounts/account-ledger.js';
import { accountsOn, refusal } from '../accounts/accounts.fixture.js';
import { startTestHub } from '../hub.fixture.js';
import { Clock } from '../platform/clock.js';
import { HubConfig } from '../platform/hub-config.js';
import { Signals } from '../platform/signals.js';
import { BookingTransactions } from './booking-transactions.js';
import { SeatsService } from './seats.service.js';

const hub = await startTestHub();
const { week, session, profile, machineWith, account, removeMachines } = accountsOn(hub);
afterEach(async () => {
  await removeMachines();
  await hub.runChore('sweep-seats');
  await hub.owner.changeSettings({ roles: null, fleet: null });
});
afterAll(() => hub.stop());

const hired = async (request = {}) => (await hub.owner.hire(request)).accountChoice;
const desk = () => hub.get(BookingTransactions);

describe('a hire', () => {
  it('is refused with 409 on a machine that is not linked', async () => {
    await expect(hired({ machine: 'nowhere' })).rejects.toMatchObject(refusal('no_eligible_account', { status: 409 }));
  });

  it('is refused past the stated number, which is all that bounds an account with no reading', async () => {
    await machineWith('desk', profile('bottomless', null));
    await desk().run((bookings) => {
      const [option] = bookings.choices({}).options;
      for (let seat = 1; seat < LIMITS.hiresPerAccount; seat++)
        bookings.book(option, { id: `hire_${seat}`, kind: 'hire', leadId: null });
    });
    expect(await hired()).toMatchObject({ account: 'bottomless' });
    await expect(hired()).rejects.toMatchObject(refusal('queue_full'));
  });

  it('takes rank 1, and says where and why', async () => {
    await machineWith('desk', profile('idle', [week(10)]), profile('busy', [week(70)]));
    const { status, body } = await hub.request('POST', '/v1/hires');
    expect(status).toBe(201);
    expect(hireSchema.parse(body)).toMatchObject({
      kind: 'hire',
      expiresAt: hub.clock.in(30 * MINUTE_MS),
      accountChoice: {
        harness: 'claude',
        account: 'idle',
        machine: 'desk',
        profile: '/home/dev/.claude-idle',
        reason: expect.stringMatching(/^rank 1 for claude, \+0\.23 spare a day/),
      },
    });
  });

  it("on a named machine takes that machine's rank 1", async () => {
    await machineWith('desk', profile('elsewhere', [week(1)]));
    await machineWith('laptop', profile('here', [week(30)]));
    expect((await hired({ machine: 'laptop' })).reason).toMatch(/^rank 1 for claude on laptop, /);
  });

  it('follows the request, then its role, then the fleet default', async () => {
    await machineWith(
      'desk',
      ...['best', 'usual', 'reviews', 'asked'].map((label, index) => profile(label, [week(10 * index)])),
    );
    await hub.owner.changeSettings({
      roles: { reviewer: { account: 'reviews', model: 'opus' } },
      fleet: { default: { account: 'usual' } },
    });
    expect(await hired()).toMatchObject({ account: 'usual' });
    expect(await hired({ role: 'reviewer' })).toMatchObject({ account: 'reviews', model: 'opus' });
    expect(await hired({ role: 'reviewer', account: 'asked' })).toMatchObject({ account: 'asked', model: 'opus' });
    await expect(hired({ role: 'nobody' })).rejects.toMatchObject(refusal('invalid_request'));
  });

  it('is refused a named account rather than given another', async () => {
    await machineWith('desk', profile('fine', [week(1)]), profile('spent', [week(100, 5)]), profile('mine', [week(1)]));
    await machineWith('laptop');
    await hub.owner.hold('mine');
    await expect(hired({ account: 'mine' })).rejects.toMatchObject(
      refusal('account_held', { detail: expect.stringContaining('leeway release mine') }),
    );
    await expect(hired({ account: 'spent' })).rejects.toMatchObject(
      refusal('account_unavailable', { retryAt: hub.clock.in(5 * HOUR_MS) }),
    );
    await expect(hired({ account: 'fine', machine: 'laptop' })).rejects.toMatchObject(refusal('account_unavailable'));
    await expect(hired({ account: 'unheard-of' })).rejects.toMatchObject(refusal('account_unavailable'));
  });

  it('tells two accounts of one label apart by machine or id', async () => {
    await machineWith('desk', profile('same', null, { identity: 'org:a' }));
    await machineWith('laptop', profile('same', null, { identity: 'org:b' }));
    await hub.owner.renameAccount('same', 'desk-same');
    await expect(hired({ account: 'same' })).rejects.toMatchObject(refusal('ambiguous_account'));
    const { accountId } = await hired({ account: 'same', machine: 'laptop' });
    expect(await hired({ account: accountId })).toMatchObject({ account: 'same', machine: 'laptop' });
  });

  it("is told each account's reason and the next reset when none is eligible", async () => {
    await machineWith(
      'desk',
      profile('later', [week(100, 30)]),
      profile('sooner', [session(100, 2), week(20)]),
      profile('raw', null, { usable: false, reason: 'First-run setup is unfinished' }),
    );
    const { problem } = await hired().catch((error) => error);
    expect(problem).toMatchObject({ status: 409, code: 'no_eligible_account', retryAt: hub.clock.in(2 * HOUR_MS) });
    expect(problem.accounts.map(({ label }) => label).sort()).toEqual(['later', 'raw', 'sooner']);
    expect(problem.detail).toMatch(
      /later: week is 100% used.*setup is unfinished.*Starts when sooner's session resets at/,
    );
  });

  it('goes only to a machine that is heard from, not draining, and signed in', async () => {
    await machineWith('a-silent', profile('roaming', [week(10)]));
    hub.clock.advance(16 * MINUTE_MS);
    await hub.restart();
    await expect(hired()).rejects.toMatchObject(
      refusal('no_eligible_account', { detail: expect.stringContaining('unheard') }),
    );

    await machineWith('b-draining', profile('roaming', null));
    await hub.owner.changeMachine('b-draining', { draining: true });
    await machineWith('c-broken', profile('roaming', null, { usable: false }));
    await machineWith('d-ready', profile('roaming', null));
    expect(await hired()).toMatchObject({ machine: 'd-ready' });
    await expect(hired({ machine: 'b-draining' })).rejects.toMatchObject(refusal('no_eligible_account'));
  });

  it('gives work in an exclusive folder to no other account, whether its own is used up, held or gone', async () => {
    const codex = profile('personal', [week(1)], { harness: 'codex' });
    const desk = await machineWith('desk', profile('employer', [week(50)]), codex);
    await expect(hub.owner.changePolicy('employer', { exclusive: true })).rejects.toThrow('needs at least one folder');
    await hub.owner.changePolicy('employer', { folders: ['/srv/employer'], exclusive: true });
    const cwd = '/srv/employer/api';
    expect(await hired({ cwd })).toMatchObject({ account: 'employer' });
    expect(await hired({ cwd: '/srv/own' })).toMatchObject({ account: 'personal' });
    await expect(hired({ cwd, account: 'personal' })).rejects.toThrow('only for accounts fenced to it');

    await hub.owner.hold('employer');
    await expect(hired({ cwd })).rejects.toThrow('employer is held');
    await hub.owner.release('employer');
    hub.clock.advance(1000);
    await desk.post(profile('employer', [week(100)]), codex);
    await expect(hired({ cwd })).rejects.toThrow("Starts when employer's week resets");
    await desk.post(codex);
    await expect(hired({ cwd })).rejects.toThrow('only for accounts fenced to it, such as employer');

    expect((await hub.owner.changePolicy('employer', { folders: [] })).policy.exclusive).toBe(false);
    expect(await hired({ cwd })).toMatchObject({ account: 'personal' });
  });

  it('respects a fence and a share kept back', async () => {
    await machineWith('desk', profile('client', [week(1)]), profile('general', [week(40)]));
    await hub.owner.changePolicy('client', { folders: ['/srv/client/'] });
    expect(await hired({ cwd: '/srv/client/api' })).toMatchObject({ account: 'client' });
    for (const cwd of [undefined, '/srv/client-two', '/srv/client/../other']) {
      expect(await hired({ cwd })).toMatchObject({ account: 'general' });
    }
    await hub.owner.changePolicy('general', { keepBackPercent: 60 });
    await expect(hired()).rejects.toMatchObject(
      refusal('no_eligible_account', { detail: expect.stringContaining('kept back') }),
    );
  });
});

describe('bookings', () => {
  it('spread concurrent hires, and never book the same quota twice', async () => {
    // A default hire books 10.7% of a weight-1 session, so each has room for three.
    await machineWith('desk', ...['left', 'right'].map((label) => profile(label, [session(60, 1), week(10)])));
    const hires = await Promise.allSettled(Array.from({ length: 10 }, () => hired()));
    const labels = hires.flatMap(({ value }) => value?.account ?? []).sort();
    expect(labels).toEqual(['left', 'left', 'left', 'right', 'right', 'right']);
    expect(await account('left')).toMatchObject({
      seats: 3,
      usage: { windows: [{ usedPercent: 60, bookedPercent: expect.closeTo(32.14, 2) }, {}] },
    });
  });

  it("are seen by another hub's ledger before it reads or writes", async () => {
    const config = { ...hub.get(HubConfig), redisUrl: 'redis://shared' };
    const other = new AccountLedger(hub.get(Database), hub.get(Signals), config, hub.get(Clock));
    await machineWith('desk', profile('contested', [week(10)]));
    const { id, accountChoice } = await hub.owner.hire({});
    await other.fresh();
    expect(other.seat(id)).toMatchObject({ choice: accountChoice });

    await hub.request('PUT', `/v1/worker-accounts/${accountChoice.accountId}/hold`);
    expect(other.get(accountChoice.accountId).hold).toBeNull();
    expect(await other.write((draft) => draft.get(accountChoice.accountId).hold)).toEqual({ reason: null });
  });

  it('end with the lease, unless it is renewed', async () => {
    const machine = await machineWith('desk', profile('leased', [week(10)]));
    const [kept, dropped] = [await hub.owner.hire({}), await hub.owner.hire({})];
    hub.clock.advance(20 * MINUTE_MS);
    expect(await hub.owner.renewHire(kept.id)).toMatchObject({ expiresAt: hub.clock.in(30 * MINUTE_MS) });
    hub.clock.advance(10 * MINUTE_MS);
    await machine.client.report({});
    await hub.restart();
    expect((await hub.owner.hires()).hires).toMatchObject([{ id: kept.id }]);
    await expect(hub.owner.renewHire(dropped.id)).rejects.toMatchObject(refusal('seat_ended'));

    await hub.owner.endHire(kept.id);
    const idle = await account('leased');
    expect(idle).toMatchObject({ seats: 0, spareAfterBookings: idle.sparePerDay });
    await hub.runChore('sweep-seats');
    expect(await hub.get(Database).seat.count()).toBe(0);
  });

  it('follow what readings show that work costs', async () => {
    const machine = await machineWith('desk', profile('costly', [week(10, 84)]));
    const booked = async () => (await account('costly')).usage.windows[0].bookedPercent;
    const { id } = await hub.owner.hire({ minutes: 15 });
    expect(await booked()).toBeCloseTo(0.5);
    hub.clock.advance(15 * MINUTE_MS);
    await hub.owner.endHire(id);
    await machine.post(profile('costly', [week(13, 83.75)]));
    await hub.owner.hire({ minutes: 15 });
    // The default's hour at 2% beside a quarter of an hour at 12%.
    expect(await booked()).toBeCloseTo(1);
  });

  it('are undone when their transaction fails', async () => {
    await machineWith('desk', profile('undone', [week(10)]));
    const failing = desk().run((bookings) => {
      bookings.book(bookings.choices({}).options[0], { id: 'attempt_1', kind: 'task', leadId: null });
      throw new Error('the rest failed');
    });
    await expect(failing).rejects.toThrow('the rest failed');
    expect(await account('undone')).toMatchObject({ seats: 0 });
  });

  it('bench an account that hit its limit, until an early reset', async () => {
    const machine = await machineWith('desk', profile('first', [week(60, 24)]), profile('second', [week(60, 48)]));
    const chosen = await desk().run((bookings) =>
      ['attempt_2', 'attempt_3'].map((id, index) => {
        const { accountChoice } = bookings.book(bookings.choices({ canWait: true }).options[0], {
          id,
          kind: 'task',
          leadId: null,
        });
        bookings.end(id);
        if (index === 0) bookings.bench(accountChoice.accountId, { resetsAt: hub.clock.in(24 * HOUR_MS) });
        return accountChoice.account;
      }),
    );
    expect(chosen).toEqual(['first', 'second']);
    expect(await account('first')).toMatchObject({ eligible: false, benches: [{ model: null }] });

    hub.clock.advance(MINUTE_MS);
    await machine.post(profile('first', [week(0, 168)]));
    expect(await account('first')).toMatchObject({ eligible: true, benches: [] });
  });
});

describe("a lead's seats", () => {
  it('are its own to see, renew and end', async () => {
    await machineWith('desk', profile('led', [week(10)]));
    const [ours, theirs] = await Promise.all(
      ['ours', 'theirs'].map(async (name) => hub.client((await hub.owner.createLead({ name })).token)),
    );
    const { id } = await ours.hire({});
    expect((await theirs.hires()).hires).toEqual([]);
    await expect(theirs.renewHire(id)).rejects.toMatchObject(refusal('forbidden'));
    await expect(theirs.endHire(id)).rejects.toMatchObject(refusal('forbidden'));
    await ours.endHire(id);
    expect((await hub.owner.hires()).hires).toEqual([]);
  });

  it('include its own session, which books nothing', async () => {
    const machine = await machineWith('desk', profile('home', [week(10)]));
    const { id: leadId } = await hub.owner.createLead({ name: 'session' });
    const seats = hub.get(SeatsService);
    const open = (profileLabel) =>
      seats.openSession({ leadId, machineId: machine.id, harness: 'claude', profileLabel });
    expect(await open('unreported')).toBeNull();
    await open('home');
    await open('home');
    expect(seats.live({ leadId })).toMatchObject([{ kind: 'session' }]);
    expect(await account('home')).toMatchObject({ seats: 1, usage: { windows: [{ bookedPercent: 0 }] } });
    await seats.releaseLead(leadId);
    expect(seats.live({ leadId })).toEqual([]);
  });
});
