import type { AccountState } from './account-state.js';

const PART_CHARACTERS = 30;

/** Names that differ only in case or Unicode form look like one name. */
export function nameKey(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

/**
 * A name for an account that nobody has named: its profile's label, or for a default profile whose it is. If that is
 * taken, the harness, the email or a number tells it apart. `taken` has the named accounts by `nameKey`.
 */
export function defaultName(
  { harness, label, email }: Pick<AccountState, 'harness' | 'label' | 'email'>,
  taken: ReadonlyMap<string, { harness: string }>,
): string {
  const [user, domain] = (email ?? '')
    .toLowerCase()
    .split('@')
    .map((part) => /[\p{L}\p{N}][\p{L}\p{N}._+-]*/u.exec(part)?.[0].slice(0, PART_CHARACTERS));
  const base = label === 'default' ? (user ?? harness) : label;
  const holder = taken.get(nameKey(base))?.harness;
  if (holder === undefined) return base;

  const isFree = (name: string): boolean => !taken.has(nameKey(name));
  const marks = [holder === harness ? undefined : harness, user, domain?.split('.')[0]];
  const marked = marks.flatMap((mark) => (mark && mark !== base ? `${base}-${mark}` : [])).find(isFree);
  if (marked) return marked;
  for (let copy = 2; ; copy++) if (isFree(`${base}-${copy}`)) return `${base}-${copy}`;
}
