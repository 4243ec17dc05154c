import type { AccountChoice } from '@leeway/protocol';
import { accountNameOf } from '@leeway/protocol/account-words';
import { HARNESSES, perHarness } from '@leeway/protocol/harnesses';
import { SPEND_CAP } from '@leeway/protocol/window-kinds';

export const HARNESS_TITLES = perHarness((name) => HARNESSES[name].title);

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Joins the facts that are known: "Max 5x · laptop". */
export function facts(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

export function planWords(plan: string): string {
  return capitalised(plan.replaceAll('_', ' '));
}

export function accountWords(choice: Pick<AccountChoice, 'harness' | 'account' | 'accountName'>): string {
  return `${HARNESS_TITLES[choice.harness]} ${accountNameOf(choice)}`;
}

/** A window's id is its length and, after a colon, its model: `week:opus` is "Opus week". */
export function windowWords(id: string): string {
  return capitalised(id.replace(SPEND_CAP, 'spend cap').split(':').reverse().join(' '));
}

export function percentWords(percent: number): string {
  return `${Math.round(percent)}%`;
}

export function memoryWords(mebibytes: number): string {
  return mebibytes < 1024 ? `${Math.round(mebibytes)} MiB` : `${oneDecimal(mebibytes / 1024)} GiB`;
}

export function oneDecimal(amount: number): number {
  return Number(amount.toFixed(1));
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().split(/\s+/).filter(Boolean);
}

/** Whether text holds every word of a search, in any order and case. */
export function matcher(search: string): (text: string) => boolean {
  const words = wordsOf(search);
  return (text) => {
    const lowered = text.toLowerCase();
    return words.every((word) => lowered.includes(word));
  };
}
