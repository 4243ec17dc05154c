import { scripted, simulatedWindow } from '@leeway/simulation';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';

const TASKS_A_LEAD = 15;
const NIGHT_MS = 400_000;

const fleet = new Fleet();
afterAll(() => fleet.stop());

/** Each step of the night happens while work is running: every run waits for the dawn. */
it(
  'finishes every task through a used-up plan, a drained machine and a killed hub',
  async () => {
    const hub = await fleet.addHub();
    for (const [name, used] of Object.entries({ first: 5, second: 20, third: 30 })) {
      fleet.addAccount(name, {
        plan: 'max_20x',
        windows: [simulatedWindow('session', 0, 1), simulatedWindow('week', used, 48)],
      });
    }
    const twoAtOnce = { accounts: ['first', 'second', 'third'], config: { limits: { ceiling: 2 } } };
    for (const name of ['desk', 'laptop', 'mini']) await fleet.addMachine(name, twoAtOnce);
    const leads = [await hub.client.createLead({ name: 'api' }), await hub.client.createLead({ name: 'web' })];
    const all = async () => (await hub.client.tasks()).tasks;
    const running = async () => (await all()).filter(({ status }) => status === 'running');

    for (let number = 1; number <= TASKS_A_LEAD; number++) {
      for (const { name, token } of leads) {
        const prompt = scripted(`Explain part ${number} of ${name}`, { gate: 'dawn', burn: 0.1 });
        // Work that had begun to edit the folder would stay on the drained machine.
        await hub.clientFor(token).submitTask({ cwd: fleet.workFolder, prompt, permission: 'read-only' });
      }
    }
    await eventually(() => expect(fleet.vendor.calls('run')).toHaveLength(6));

    const usedUp = fleet.vendor.calls('run')[0].account;
    const cutOff = fleet.vendor.calls('run').filter(({ account }) => account === usedUp).length;
    fleet.vendor.useUp(usedUp);
    await eventually(async () => {
      expect((await all()).filter(({ accountChoice }) => accountChoice?.account === usedUp)).toEqual([]);
      expect(await running()).toHaveLength(6);
    });

    await hub.client.changeMachine('laptop', { draining: true });
    const stillOnLaptop = await eventually(async () => {
      const there = (await all()).filter(({ machine }) => machine === 'laptop');
      expect(there.map(({ status }) => status)).toEqual(['running', 'running']);
      return there.map(({ id }) => id);
    });

    await hub.kill();
    const runsWhenKilled = fleet.vendor.calls('run').length;
    fleet.vendor.openGate('dawn');
    await eventually(() => expect(fleet.vendor.calls('run').length).toBeGreaterThan(runsWhenKilled + 2));
    await hub.start();

    const tasks = await eventually(async () => {
      const tasks = await all();
      expect(tasks.map(({ status }) => status)).toEqual(Array(2 * TASKS_A_LEAD).fill('done'));
      return tasks;
    }, NIGHT_MS);

    const attempts = tasks.flatMap((task) => task.attempts);
    const started = fleet.vendor.calls('run').map(({ env }) => env.LEEWAY_ATTEMPT_ID);
    expect(started.sort()).toEqual(attempts.map(({ id }) => id).sort());
    expect(attempts.filter(({ outcome }) => outcome === 'done')).toHaveLength(2 * TASKS_A_LEAD);
    expect(fleet.vendor.calls('run').filter(({ account }) => account === usedUp)).toHaveLength(cutOff);
    expect(tasks.filter(({ machine }) => machine === 'laptop').map(({ id }) => id)).toEqual(stillOnLaptop);

    const wakes = (await Promise.all(leads.map(({ id }) => hub.client.wakes(id)))).flatMap((list) => list.wakes);
    expect(wakes.filter(({ kind }) => kind === 'task-ended')).toHaveLength(2 * TASKS_A_LEAD);
    expect(wakes.filter(({ kind }) => kind === 'handed-on')).toHaveLength(cutOff);
  },
  NIGHT_MS + 200_000,
);
