import type { DeclaredEstimate, Estimate } from '@leeway/protocol';
import { jsonBytes, LIMITS } from '@leeway/protocol/limits';
import { RULES_READ_CHARACTERS, WEIGHTS } from '../tuning.js';
import { commandDemand } from './command-rules.js';
import { readPrompt } from './prompt-rules.js';

export interface TaskWords {
  title?: string | undefined;
  prompt?: string | undefined;
  command?: readonly string[] | undefined;
}

export interface Declarations {
  estimate?: DeclaredEstimate | undefined;
  touches?: readonly string[] | undefined;
}

/** An estimate from a task's words alone, at once. */
export function ruleEstimate({ title = '', prompt = '', command }: TaskWords): Estimate {
  // A title cut from the prompt adds nothing, and may end in half a file name.
  const text = prompt.includes(title.replace(/…$/, '')) ? prompt : `${title}\n${prompt}`;
  const { weight, uses, touches } = command
    ? { ...commandDemand(command), touches: [] }
    : readPrompt(text.slice(0, RULES_READ_CHARACTERS));
  return { weight, uses: [...uses], minutes: WEIGHTS[weight].minutes, touches: allTouches(touches), by: 'rules' };
}

/** The rules' estimate, with what the caller declared in its place. Declared files add to those found. */
export function estimateTask(task: TaskWords & Declarations): Estimate {
  const rules = ruleEstimate(task);
  const { weight, uses, minutes } = task.estimate ?? {};
  return {
    weight: weight ?? rules.weight,
    uses: uses ? [...new Set(uses)] : rules.uses,
    minutes: minutes ?? WEIGHTS[weight ?? rules.weight].minutes,
    touches: allTouches(task.touches ?? [], rules.touches),
    by: (weight ?? uses ?? minutes) === undefined ? 'rules' : 'caller',
  };
}

/** As many as an estimate may carry, in the order given. A prompt or a planner can name any path at all. */
export function allTouches(...lists: (readonly string[])[]): string[] {
  const paths = [...new Set(lists.flat())].filter(({ length }) => length <= LIMITS.pathCharacters);
  let bytes = 0;
  return paths.slice(0, LIMITS.touchesPerTask).filter((path) => (bytes += jsonBytes(path)) <= LIMITS.touchesBytes);
}
