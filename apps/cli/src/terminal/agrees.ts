import { createInterface } from 'node:readline/promises';
import type { Readable, Writable } from 'node:stream';

/** A script has nobody to ask. Ctrl-C and Ctrl-D say no. */
export async function agrees(
  input: Readable & { isTTY?: boolean },
  output: Writable,
  question: string,
): Promise<boolean> {
  if (!input.isTTY) return true;
  const terminal = createInterface({ input, output, prompt: `${question} [Y/n] ` });
  terminal.prompt();
  for await (const answer of terminal) {
    terminal.close();
    return /^(y|yes)?$/i.test(answer.trim());
  }
  output.write('\n');
  return false;
}
