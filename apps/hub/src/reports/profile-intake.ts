import { DEFAULT_POLICY, NOTHING_LEARNED } from '@leeway/allocation';
import { accountIdOf } from '@leeway/harness/account-id';
import type { ProfileReport } from '@leeway/protocol';
import { isDeepStrictEqual } from 'node:util';
import type { AccountLookup } from '../accounts/account-index.js';
import { nameAccounts, UNNAMED } from '../accounts/account-names.js';
import type { Draft } from '../accounts/draft.js';
import { type AccountRecord, profileKey, type ProfileRecord } from '../accounts/records.js';

/** One machine's reported profiles, against those it had. */
export interface ProfileChanges {
  reported: { report: ProfileReport; profile: ProfileRecord; before: ProfileRecord | undefined }[];
  gone: ProfileRecord[];
}

function profileOf(report: ProfileReport, machineId: string, before: ProfileRecord | undefined): ProfileRecord {
  const { harness, label, identity, email, plan, usable } = report;
  // A profile that is signed out or unreadable cannot say whose it is, so it stays with the account it had.
  const isSameAccount = before && identity === null && (email === null ? !usable : email === before.email);
  return {
    machineId,
    harness,
    label,
    accountId: isSameAccount ? before.accountId : accountIdOf(report, machineId),
    folder: report.folder ?? null,
    email: isSameAccount ? before.email : email,
    plan: plan ?? (isSameAccount ? before.plan : null),
    usable: usable && !report.signedOut,
    signedOut: report.signedOut ?? (!usable && !report.refused && identity === null),
    refused: report.refused ?? null,
    reason: report.reason ?? (report.signedOut ? 'signed out' : null),
  };
}

/** An unchanged profile is given as the very record that is kept. */
export function compareProfiles(accounts: AccountLookup, machineId: string, reports: ProfileReport[]): ProfileChanges {
  const known = new Map(accounts.profilesOn(machineId).map((profile) => [profileKey(profile), profile]));
  const reported = reports.map((report) => {
    const before = known.get(profileKey(report));
    known.delete(profileKey(report));
    const profile = profileOf(report, machineId, before);
    return { report, before, profile: before && isDeepStrictEqual(profile, { ...before }) ? before : profile };
  });
  return { reported, gone: [...known.values()] };
}

export function applyProfiles(draft: Draft, { reported, gone }: ProfileChanges): void {
  const changed = reported.filter(({ profile, before }) => profile !== before);
  const removed = [...gone, ...changed.flatMap(({ before }) => before ?? [])];
  const arrived = changed.some(({ profile, before }) => profile.accountId !== before?.accountId);
  for (const profile of removed) draft.removeProfile(profile);

  for (const { profile } of changed) {
    const { accountId } = profile;
    if (!draft.get(accountId)) draft.add(newAccount(profile));
    draft.addProfile(profile);
    draft.change(accountId, ({ profiles, email }) => ({
      email: profile.email ?? email,
      plan: profile.plan ?? profiles.find(({ plan }) => plan !== null)?.plan ?? null,
    }));
  }
  for (const { accountId } of [...removed, ...changed.map(({ profile }) => profile)]) draft.change(accountId, relabel);
  if (arrived) nameAccounts(draft);
}

/** An account keeps its label for as long as any of its profiles has it. */
function relabel({ label, profiles }: AccountRecord): Pick<AccountRecord, 'label'> {
  return { label: profiles.some((profile) => profile.label === label) ? label : (profiles[0]?.label ?? label) };
}

function newAccount({ accountId, harness, label }: ProfileRecord): AccountRecord {
  return {
    id: accountId,
    harness,
    name: UNNAMED,
    label,
    email: null,
    plan: null,
    reading: null,
    hold: null,
    policy: DEFAULT_POLICY,
    benches: [],
    cost: NOTHING_LEARNED,
    trends: {},
    poll: null,
    revision: 0,
    profiles: [],
    seats: [],
  };
}
