import { resolve } from 'node:path';
import { LocalAgent } from '@leeway/client/local-agent';
import type { AgentStatus } from '@leeway/protocol';
import { eventually } from '../support/eventually.js';
import type { FleetHome } from '../support/fleet-member.js';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
afterAll(() => fleet.stop());

async function machineWith(name: string, sample: object) {
  const home = fleet.addHome(name);
  home.configure({});
  home.setSample(sample);
  await home.spawn(['agent']).says(/is running/);
  return home;
}

describe("on a machine with one slot, and a home too deep for a socket's path", () => {
  let machine: FleetHome;
  beforeAll(async () => void (machine = await machineWith('Zoë Müller 家 '.repeat(8), { processors: 2 })));

  it('leeway exec passes on arguments, stdin, output and the exit status', async () => {
    const { code, stdout } = await machine.cli(['exec', '--', 'sh', '-c', 'cat; echo "$0"; exit 7', '--wait $HOME'], {
      stdin: 'in\n',
    });
    expect({ code, stdout }).toEqual({ code: 7, stdout: 'in\n--wait $HOME\n' });
    expect(await machine.cli(['exec', '--', 'no-such-program'])).toMatchObject({
      code: 127,
      stderr: expect.stringContaining('no-such-program was not found.'),
    });
    expect((await machine.cli(['exec', '--wait', 'soon', '--', 'true'])).code).toBe(2);
  });

  it('a command inside a command shares its slot', async () => {
    const inner = [process.execPath, resolve('dist/leeway.js'), 'exec', '--wait', '0', '--', 'echo', 'inside'];
    expect(await machine.output(['exec', '--', ...inner])).toBe('inside\n');
  });

  it('a second command says why it waits, and starts when the first is ended', async () => {
    const first = machine.spawn(['exec', '--', 'sh', '-c', 'echo started; exec sleep 170']);
    await first.says(/started/);
    expect(await machine.cli(['exec', '--wait', '1', '--', 'echo', 'never'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('Not started after 1s. Waiting for the processor: 1 command running.'),
    });

    const second = machine.spawn(['exec', '--', 'echo', 'second']);
    await eventually(() => expect(second.stderr).toContain('Waiting for the processor'));
    await first.kill('SIGTERM');
    expect(await second.finished).toMatchObject({ code: 0, stdout: 'second\n' });
    await eventually(() => expect(first.child.exitCode).toBe(143));
  });

  it('the room hook lets a shell command through, saying nothing', async () => {
    expect(await machine.cli(['room-hook'], { stdin: '{"tool_name":"Bash"}' })).toEqual({
      code: 0,
      stdout: '',
      stderr: '',
    });
  });
});

it('a command that outlives its agent is counted by the next', async () => {
  const home = fleet.addHome('restarted');
  home.configure({});
  home.setSample({ processors: 2 });
  const agent = home.spawn(['agent']);
  await agent.says(/is running/);
  const command = home.spawn(['exec', '--', 'sh', '-c', 'echo started; exec sleep 170']);
  await command.says(/started/);
  await agent.kill();
  await home.spawn(['agent']).says(/is running/);

  const another = () => home.cli(['exec', '--wait', '0', '--', 'true']);
  await eventually(async () => expect((await another()).stderr).toContain('1 command running'));
  await command.kill('SIGTERM');
  await eventually(async () => expect((await another()).code).toBe(0));
});

it('with no agent, exec says how to start one and the room hook holds nothing', async () => {
  const home = fleet.addHome('bare');
  expect(await home.cli(['exec', '--', 'true'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('leeway up'),
  });
  expect((await home.cli(['room-hook'])).code).toBe(0);
});

it('the built agent can measure the real machine', async () => {
  const home = fleet.addHome('real');
  await home.spawn(['agent']).says(/is running/);
  const status = await new LocalAgent(home.paths.agentSocket).ask<AgentStatus>({ method: 'GET', path: '/status' });
  expect(status.problems).toEqual([]);
});
