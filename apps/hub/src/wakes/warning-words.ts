import { clockWords, windowName } from '@leeway/allocation';
import { HARNESSES } from '@leeway/protocol';
import { durationWords } from '@leeway/protocol/durations';
import { excerpt } from '@leeway/protocol/text';
import type { StoredCycle } from '../history/cycle-row.js';
import { quoted } from './quoted.js';
import type { Named, CycleRisk } from './risk.js';

const REASON_CHARACTERS = 300;

function accountWords({ harness, name }: Named): string {
  return `${HARNESSES[harness].title} account ${quoted(name)}`;
}

function windowWords({ windowMinutes, model }: StoredCycle): string {
  const name = windowName({ windowMinutes, model: null });
  return model === null ? name : `${name} for ${quoted(model)}`;
}

function whenWords(atMs: number, nowMs: number): string {
  return `in ${durationWords(atMs - nowMs)} (${clockWords(atMs, nowMs)})`;
}

export function riskWords(risk: CycleRisk, nowMs: number): string {
  const { resetsAtMs, latest } = risk.cycle;
  const [name, window] = [accountWords(risk.account), windowWords(risk.cycle)];
  if (risk.kind === 'ran-out' || resetsAtMs === null) {
    const reset = resetsAtMs === null ? 'No reset time is known' : `It resets ${whenWords(resetsAtMs, nowMs)}`;
    return `${name} has used up its ${window}. ${reset}.`;
  }
  const { atMs, evidence } = risk.runOut;
  const when = atMs > nowMs ? whenWords(atMs, nowMs) : `by now (last read ${durationWords(nowMs - latest.atMs)} ago)`;
  return `${name} is on pace to run out of its ${window} ${when}, ${durationWords(resetsAtMs - atMs)} before its reset: ${evidence}.`;
}

/** `cycle` is the window's latest: a new one, or the warned one if nothing has been read since its reset. */
export function recoveredWords(account: Named, cycle: StoredCycle, isRead: boolean): string {
  const state = isRead ? `is ${Math.round(cycle.latest.usedPercent)}% used` : 'counts as fresh until it is read again';
  return `${accountWords(account)} has recovered: its ${windowWords(cycle)} has reset, and ${state}.`;
}

export function signedOutWords(profile: Named, machine: string): string {
  const where = `on ${quoted(machine)} (profile ${quoted(profile.label)})`;
  return `${accountWords(profile)} is signed out ${where}. Work on it will fail until the owner signs in again there.`;
}

export function setAsideWords(account: Named, reason: string, onlyOn: string | null): string {
  const where = onlyOn === null ? '' : ` on ${quoted(onlyOn)}`;
  const why = quoted(excerpt(reason, 0, REASON_CHARACTERS));
  return `${accountWords(account)} is set aside${where}: ${why}. Its tasks go to another account or wait, and it comes back by itself once it works.`;
}
