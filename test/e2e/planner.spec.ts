import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import type { FleetMachine } from '../support/fleet-member.js';

const fleet = new Fleet();
let laptop: FleetMachine;

beforeAll(async () => {
  await fleet.addHub();
  fleet.addAccount('work');
  // A busy processor keeps the tasks waiting, where their estimates can still change.
  laptop = await fleet.addMachine('laptop', {
    accounts: ['work'],
    config: { planner: { enabled: true } },
    sample: { load: 2 },
  });
});
afterAll(() => fleet.stop());

const submit = async (...prompts: string[]) => {
  const parts = prompts.map((prompt) => ({ cwd: fleet.workFolder, prompt }));
  return (await fleet.hub.client.submitBatch({ parts })).tasks;
};
const becomes = (id: string, expected: object) =>
  eventually(async () => expect(await fleet.hub.client.task(id)).toMatchObject(expected));

describe('the planner', () => {
  it('is answered by the simulated harness, once for a whole batch', async () => {
    const tasks = await submit('Look up the licence', 'Run the tests');
    for (const { id, estimate } of tasks) await becomes(id, { estimate: { weight: estimate.weight, by: 'planner' } });
    expect(fleet.vendor.calls('question')).toHaveLength(1);
  });

  it('adds weight and order that reach the hub, and outlive a kill -9 of the agent', async () => {
    const part = { weight: 'heavy', uses: ['model'], minutes: 90 };
    const parts = [
      { ...part, index: 0 },
      { ...part, index: 1, after: [0] },
    ];
    fleet.vendor.settings = { runSeconds: 0, answer: JSON.stringify({ parts }) };
    const [, second] = await submit('Look up the author', 'Look up the version');
    const planned = { estimate: { weight: 'heavy', minutes: 90, by: 'planner' }, waiting: { reason: 'after' } };
    await becomes(second.id, planned);

    await laptop.kill();
    laptop.setSample({});
    await laptop.start();
    await becomes(second.id, { status: 'done', estimate: planned.estimate });
    expect(fleet.vendor.calls('question')).toHaveLength(2);
  });
});
