import { HARNESS_NAMES, HARNESSES, type HarnessName } from '@leeway/protocol/harnesses';

function asWords(model: string): string {
  return `-${model.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')}-`;
}

/** Whether a limit on `scope` (null for every model) bounds work on `model`: `opus` bounds `claude-opus-4-5`. */
export function boundsModel(scope: string | null | undefined, model: string | null): boolean {
  return !scope || (model !== null && asWords(model).includes(asWords(scope)));
}

/** The harness that runs a model, where its name tells. */
export function harnessOfModel(model: string | undefined): HarnessName | undefined {
  if (model === undefined) return undefined;
  return HARNESS_NAMES.find((name) => HARNESSES[name].modelPattern.test(asWords(model)));
}
