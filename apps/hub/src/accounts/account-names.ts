import { byKeys, defaultName, nameKey } from '@leeway/allocation';
import { Refusal } from '../platform/refusal.js';
import type { Draft } from './draft.js';

export const UNNAMED = '';

/**
 * Names each account that has no name. One that no machine has at present keeps its own for its return, unless a
 * profile now has that very label: the owner has signed in there afresh.
 */
export function nameAccounts(draft: Draft): void {
  const named = draft.all().filter(({ name }) => name !== UNNAMED);
  const holders = new Map(named.map((account) => [nameKey(account.name), account]));
  const unnamed = draft.all().filter(({ name, profiles }) => name === UNNAMED && profiles.length > 0);
  // A label that the owner chose has first call on its word.
  for (const account of unnamed.sort(byKeys(({ label }) => [label === 'default']))) {
    const absent = holders.get(nameKey(account.label));
    if (absent?.profiles.length === 0) holders.delete(nameKey(account.label));
    const name = defaultName(account, holders);
    setName(draft, account.id, name, absent && name === account.label ? absent.id : undefined);
    holders.set(nameKey(name), account);
  }
}

/** It may take the name of an account that no machine has, which is then named afresh if it returns. */
export function rename(draft: Draft, id: string, name: string): void {
  const key = nameKey(name);
  const holder = draft.all().find((other) => other.id !== id && (nameKey(other.name) === key || other.id === name));
  if (holder?.profiles.length) {
    throw new Refusal(
      'name_taken',
      `Another account is called ${name}. Choose another name, or rename that one first.`,
    );
  }
  setName(draft, id, name, holder?.id);
}

function setName(draft: Draft, id: string, name: string, formerHolderId: string | undefined): void {
  if (formerHolderId) draft.change(formerHolderId, () => ({ name: UNNAMED }));
  draft.change(id, () => ({ name }));
  for (const seat of draft.get(id)?.seats ?? [])
    draft.putSeat({ ...seat, choice: { ...seat.choice, accountName: name } });
}
