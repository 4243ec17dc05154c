import { randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import { createHarnesses, diagnose, type Harness, type Profile } from '@leeway/harness';
import {
  type Script,
  scripted,
  type SimulatedAccount,
  SimulatedMachine,
  simulatedWindow,
  Vendor,
} from '@leeway/simulation';
import { scratchFolder } from '../support/scratch.js';
import { anthropicErrors } from './mocks/anthropic.js';
import type { MockAccount, ModelStep } from './mocks/model.js';
import { openAiErrors } from './mocks/openai.js';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { run, signedIn } from './real-cli.fixture.js';

type Name = MockAccount['harness'];

interface Scenario {
  real: { steps?: ModelStep[]; account?: Partial<MockAccount> };
  simulated: { script?: Partial<Script>; account?: Partial<SimulatedAccount> };
  resume?: string;
}

const ERRORS = { claude: anthropicErrors, codex: openAiErrors };
const BUILD: ModelStep = { tool: 'Bash', input: { command: 'echo; sleep 4', run_in_background: true } };

function scenariosOf(name: Name): Record<string, Scenario> {
  const full = [simulatedWindow('session', 100, 2), simulatedWindow('week', 10, 72)];
  return {
    'an answer': { real: {}, simulated: {} },
    'a short rate limit': {
      real: { steps: [{ fail: 'rate-limit' }, { say: 'Through.' }] },
      simulated: { script: { retries: 1 } },
    },
    'a lasting rate limit': { real: { steps: [{ fail: 'rate-limit' }] }, simulated: { account: { fault: 'slowed' } } },
    'an overload': { real: { steps: [{ fail: 'overload' }] }, simulated: { account: { fault: 'overloaded' } } },
    'a used-up plan': { real: { account: { sessionPercent: 100 } }, simulated: { account: { windows: full } } },
    'a lapsed plan': {
      real: { account: { refusal: ERRORS[name].lapsed } },
      simulated: { account: { fault: 'lapsed' } },
    },
    'a revoked sign-in': { real: { account: { revoked: true } }, simulated: { account: { fault: 'signed-out' } } },
    'a bad prompt': { real: { steps: [{ reply: ERRORS[name].tooLong }] }, simulated: { script: { end: 'fail' } } },
    'a session that is not there': { real: {}, simulated: {}, resume: randomUUID() },
    ...(name === 'claude' && {
      'a build in the background': {
        real: { steps: [BUILD, { say: 'Soon.' }, { say: 'Built.' }] },
        simulated: { script: { background: true } },
      },
    }),
  };
}

let vendors: Vendors;
beforeAll(async () => (vendors = await startVendors()));
afterAll(() => vendors.stop());

function simulatedProfile(name: Name, facts?: Partial<SimulatedAccount>): { harness: Harness; profile: Profile } {
  const vendor = new Vendor(scratchFolder());
  const machine = new SimulatedMachine(join(scratchFolder(), 'home'), vendor, resolve('dist/simulator.mjs'));
  const windows = [simulatedWindow('session', 5, 2), simulatedWindow('week', 10, 72)];
  vendor.add({ name: 'work', harness: name, plan: 'pro', windows, ...facts });
  const profile = { harness: name, label: 'work', folder: machine.signIn('work') };
  return { harness: createHarnesses({ env: machine.env, deadlineMs: 120_000 })[name], profile };
}

/** All that Leeway acts on, less the words and figures. */
async function observe({ harness, profile }: { harness: Harness; profile: Profile }, prompt: string, resume?: string) {
  const ran = await run(harness, prompt, { profile, resume, allowedTools: ['Bash'] });
  const { kind, setAside, limit, exitCode, sessionId, tokens } = (
    await diagnose(harness, { profile, model: null }, ran.outcome)
  ).outcome;
  const left = sessionId && (await harness.readingLeftBy?.(profile, sessionId));
  const events = [...ran.events.map(({ type }) => type), ...(left ? ['reading'] : [])];
  const lines = ran.lines.map((line) => JSON.parse(line)).map(({ type, subtype = '' }) => `${type} ${subtype}`);
  return {
    lines: [...new Set(lines)],
    seen: {
      events: new Set(events),
      outcome: { kind, setAside, exitCode, limit: Object.keys(limit ?? {}), hasSession: Boolean(sessionId) },
      counted: kind === 'done' && tokens!.output > 0,
    },
  };
}

describe.each(['claude', 'codex'] as const)('the simulated %s', (name) => {
  it.each(Object.entries(scenariosOf(name)))('does as the real one does with %s', async (title, scenario) => {
    const signed = signedIn(vendors, name);
    Object.assign(signed.account, scenario.real.account);
    const prompt = `${name} meets ${title}`;
    vendors.model.script(prompt, ...(scenario.real.steps ?? [{ say: 'Here.' }]));

    const [real, simulated] = await Promise.all([
      observe(signed, prompt, scenario.resume),
      observe(
        simulatedProfile(name, scenario.simulated.account),
        scripted(prompt, scenario.simulated.script ?? {}),
        scenario.resume,
      ),
    ]);

    expect(simulated.seen).toEqual(real.seen);
    // It may leave out what Leeway passes over, but invents nothing. Only it talks before it meets a bad prompt.
    const invented = simulated.lines.filter((line) => !real.lines.includes(line));
    expect(invented).toEqual(name === 'codex' && title === 'a bad prompt' ? ['item.completed '] : []);
  });
});
