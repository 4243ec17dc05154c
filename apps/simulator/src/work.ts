import {
  doNextTurn,
  readScript,
  type Script,
  type SimulatedWindow,
  usedUpWindow,
  withoutScript,
} from '@leeway/simulation';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Invocation } from './invocation.js';

const TICK_MS = 200;
const STEPS = [
  'Reading the code that this touches.',
  'I have found the place, and have a plan.',
  'Making the change.',
  'Checking the result.',
];

export type TurnResult =
  | { kind: 'done'; answer: string }
  | { kind: 'limit'; window: SimulatedWindow }
  | { kind: 'failed' | 'slowed' | 'overloaded' | 'signed-out' | 'lapsed' };

/** How a harness tells of its progress, each in its own protocol. */
export interface Output {
  say(text: string): void;
  retry(attempt: number): void;
  /** Answers for now, and gives back the way to go on. */
  background?(): () => void;
}

/** Why the vendor would refuse a request right now, if it would. */
export function refusal(invocation: Invocation, model: string | null): TurnResult | null {
  const account = invocation.account();
  if (!account) return { kind: 'signed-out' };
  if (account.fault && account.fault !== 'usage-refused') return { kind: account.fault };
  const window = usedUpWindow(account, model);
  return window ? { kind: 'limit', window } : null;
}

/** Plays the prompt's script, burning quota as it goes. A resumed session passes its first prompt. */
export async function work(
  invocation: Invocation,
  prompt: string,
  model: string | null,
  output: Output,
): Promise<TurnResult> {
  const { vendor } = invocation;
  const script = readScript(prompt, vendor.settings.runSeconds);
  const name = invocation.account()?.name ?? '';
  const ballast = Buffer.alloc(script.memoryMiB * 2 ** 20, 1);

  const waitUntil = async (isOver: () => boolean): Promise<TurnResult | null> => {
    for (;;) {
      if (!vendor.exists) process.exit(1);
      const refused = refusal(invocation, model);
      if (refused || isOver()) return refused;
      await sleep(TICK_MS);
    }
  };

  for (let attempt = 1; attempt <= script.retries; attempt++) output.retry(attempt);
  if (script.edit !== null && !refusal(invocation, model)) {
    mkdirSync(dirname(script.edit), { recursive: true });
    appendFileSync(script.edit, `Edited on ${name}\n`);
  }
  const startedAtMs = Date.now();
  for (const [index, step] of STEPS.entries()) {
    const refused = await waitUntil(() => Date.now() >= startedAtMs + (script.seconds * 1000 * index) / STEPS.length);
    if (refused) return refused;
    output.say(step);
    vendor.burn(name, script.burn / STEPS.length, model);
  }
  const goOn = script.background ? output.background?.() : undefined;
  const refused = await waitUntil(
    () => Date.now() >= startedAtMs + script.seconds * 1000 && (script.gate === null || vendor.isOpen(script.gate)),
  );
  goOn?.();
  // Used to the end, so that it stays in memory.
  ballast.at(0);
  return refused ?? finish(invocation, { ...script, name, prompt, model });
}

function finish(
  invocation: Invocation,
  run: Script & { name: string; prompt: string; model: string | null },
): TurnResult {
  const { vendor } = invocation;
  const done: TurnResult = {
    kind: 'done',
    answer: `Simulated: ${withoutScript(run.prompt).split('\n')[0]?.slice(0, 200) ?? ''}`,
  };
  switch (run.end) {
    case 'fail':
      return { kind: 'failed' };
    case 'slowed':
      return { kind: 'slowed' };
    case 'limit':
      if (
        vendor
          .calls('run')
          .some(({ pid, text }) => pid !== process.pid && /end=limit/.test(text) && run.prompt.includes(text))
      )
        return done;
      vendor.useUp(run.name);
      return refusal(invocation, run.model) ?? done;
    case 'linger':
      setInterval(() => vendor.exists || process.exit(1), TICK_MS);
      return done;
    case 'done': {
      const turns = vendor.settings.handiwork?.[run.does ?? ''] ?? [];
      return { ...done, answer: doNextTurn(process.cwd(), turns) ?? done.answer };
    }
  }
}
