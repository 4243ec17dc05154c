import type { Invocation } from './invocation.js';
import { work } from './work.js';

/** A session in a terminal, which works on its arguments as its prompt and then ends. */
export async function interactive(invocation: Invocation): Promise<number> {
  const prompt = invocation.args.join(' ');
  invocation.record('interactive', prompt);
  console.log(`Simulated ${invocation.harness}, signed in as ${invocation.account()?.name ?? 'nobody'}.`);
  const ending = await work(invocation, prompt, null, { say: console.log, retry: () => undefined });
  return ending.kind === 'done' ? 0 : 1;
}
