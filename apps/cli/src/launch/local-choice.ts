import {
  choose,
  explain,
  fenceAgainst,
  type LocalAccount,
  localAccounts,
  type Obstacle,
  rankAccounts,
  resolveWant,
  shortfallOf,
  shortfallWords,
  type Standing,
  withKeptBack,
} from '@leeway/allocation';
import { asFenced } from '@leeway/client/hire-here';
import { UserError } from '@leeway/home/user-error';
import {
  type AccountChoice,
  DEFAULT_SETTINGS,
  type HireRequest,
  type KeptView,
  type ProfileReport,
} from '@leeway/protocol';

interface Surroundings {
  profiles: readonly ProfileReport[];
  view: KeptView | null;
  machine: string;
  nowMs: number;
}

/** With the name and the owner's rules that the hub last gave it, and its reading if that is the newer. */
function asTheHubKnewIt(account: LocalAccount, view: KeptView | null): LocalAccount {
  const known = view?.accounts.find(
    ({ harness, email, profileLabels }) =>
      harness === account.harness &&
      // Another account may have signed in to the profile since.
      (!email || !account.email || email === account.email) &&
      account.profiles.some(({ label }) => profileLabels.includes(label)),
  );
  if (!known) return account;
  const { id, name, policy, held, holdReason, benches, usage } = known;
  const isNewer = usage && Date.parse(usage.observedAt) > Date.parse(account.reading?.observedAt ?? '1970');
  return {
    ...account,
    id,
    name,
    policy,
    hold: held ? { reason: holdReason } : null,
    benches: benches.map(({ model, until }) => ({
      model,
      isDefaultModel: true,
      sinceMs: 0,
      untilMs: Date.parse(until),
    })),
    reading: isNewer ? usage : account.reading,
  };
}

/** The hub's choice, made here from this machine's accounts while the hub cannot be asked. */
export function chooseLocally(request: HireRequest, { profiles, view, machine, nowMs }: Surroundings): AccountChoice {
  const settings = view?.settings ?? DEFAULT_SETTINGS;
  const all = localAccounts(profiles, machine).map((account) => asTheHubKnewIt(account, view));
  const want = resolveWant(request, all, settings);
  if ('code' in want) throw new UserError(want.detail);
  if (want.named?.accountId === request.insteadOf) want.named = undefined;

  const accounts = all.filter(({ id }) => id !== request.insteadOf);
  const fences = view?.fences ?? [];
  const cwd = asFenced(fences, request.cwd ?? process.cwd());
  const objection = ({ account }: Standing): Obstacle | null => fenceAgainst(fences, account.id, { cwd });
  const tries = request.attended ? [accounts, accounts.map(withKeptBack)] : [accounts];
  const choices = tries.map((states) =>
    choose(rankAccounts(states, settings, nowMs), want, { settings, nowMs, objection }),
  );
  for (const choice of choices) {
    const best = choice.verdicts.find(({ grade }) => grade !== 'ruled-out');
    const account = accounts.find(({ id }) => id === best?.standing.account.id);
    const profile = account?.profiles.find(({ usable }) => usable);
    if (!best || !account || !profile) continue;
    const { harness, id: accountId, label, name: accountName } = account;
    return {
      harness,
      account: label,
      accountName,
      accountId,
      machine,
      profile: profile.folder ?? null,
      profileLabel: profile.label,
      model: want.model ?? null,
      reason: explain(choice, best, nowMs),
    };
  }
  throw new UserError(choices.map((choice) => shortfallWords(shortfallOf(choice, nowMs))).at(-1));
}
