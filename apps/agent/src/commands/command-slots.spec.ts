import { TestAgent } from '../agent.fixture.js';
import { MachineService } from '../machine/machine.service.js';
import { CommandSlots } from './command-slots.js';
import { RoomWait } from './room-wait.js';

let agent: TestAgent;
const machine = () => agent.running!.app.get(MachineService);

beforeEach(async () => {
  agent = new TestAgent();
  agent.sample.processors = 2;
  await agent.start();
  await agent.advanceUntil(() => expect(machine().room().heldBy).toBeNull());
});
afterEach(() => agent.close());

function ask(waitSeconds: number, inside?: string) {
  const caller = new AbortController();
  const answer = agent.running!.app.get(CommandSlots).acquire({ waitSeconds, inside }, caller.signal);
  return { answer, hangUp: () => caller.abort() };
}

it('hands a slot to the oldest caller still waiting, and tells the scheduler', async () => {
  const [first, gaveUp, second, third] = [ask(0), ask(60), ask(60), ask(60)];
  expect(machine().state().commands).toBe(1);
  gaveUp.hangUp();
  first.hangUp();
  expect((await second.answer).slot).not.toBeNull();

  await agent.clock.advance(60_000);
  expect(await third.answer).toEqual({ slot: null, words: 'Waiting for the processor: 1 command running' });
  second.hangUp();
  expect(machine().state().commands).toBe(0);
});

it('lets a command inside a command share its slot, until both have ended', async () => {
  const outer = ask(0);
  const { slot } = await outer.answer;
  const inner = ask(0, slot!);
  expect(await inner.answer).toEqual({ slot });
  expect((await ask(0, 'a-slot-from-before-a-restart').answer).slot).toBeNull();

  outer.hangUp();
  expect(machine().state().commands).toBe(1);
  inner.hangUp();
  expect(machine().state().commands).toBe(0);
});

it('gives a slot after 30 calm seconds, sooner than room() opens for a harness’s shell', async () => {
  const room = (seconds: number) => agent.running!.app.get(RoomWait).wait(seconds, new AbortController().signal);
  Object.assign(agent.sample, { processors: 8, availableMiB: 900 });
  await agent.clock.advance(5000);
  const [command, brief, patient] = [ask(600), room(5), room(600)];
  await agent.clock.advance(5000);
  expect(await brief).toEqual({ open: false, words: 'Waiting for memory: this computer is short of it' });

  agent.sample.availableMiB = 12_000;
  await agent.clock.advance(35_000);
  expect((await command.answer).slot).not.toBeNull();
  expect(machine().room().heldBy).toBe('easing');
  await agent.clock.advance(30_000);
  expect(await patient).toEqual({ open: true });
});
