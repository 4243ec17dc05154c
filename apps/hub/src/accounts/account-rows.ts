import { DEFAULT_POLICY } from '@leeway/allocation';
import type { Transaction } from '@leeway/database';
import { type AccountRecord, without } from './records.js';

export interface AccountChange {
  before: AccountRecord | undefined;
  after: AccountRecord;
}

export async function loadAccounts(tx: Transaction, afterRevision: number): Promise<AccountRecord[]> {
  const rows = await tx.account.findMany({
    where: { revision: { gt: afterRevision } },
    include: { profiles: true, seats: true },
  });
  return rows.map((row) => {
    // A policy that an earlier release stored lacks the newer keys.
    const policy = { ...DEFAULT_POLICY, ...(row.policy as object) };
    return { ...row, policy, revision: Number(row.revision) } as unknown as AccountRecord;
  });
}

/** A statement for each kind of row that changed, however many did. */
export async function storeAccounts(tx: Transaction, changes: AccountChange[]): Promise<void> {
  const accounts = changes.map(({ after: { profiles, seats, ...row } }) => row);
  await tx.$executeRaw`
    INSERT INTO public."Account"
    SELECT * FROM jsonb_populate_recordset(NULL::public."Account", ${JSON.stringify(accounts)}::jsonb)
    ON CONFLICT (id) DO UPDATE SET
      name = excluded.name, label = excluded.label, email = excluded.email, plan = excluded.plan,
      reading = excluded.reading, hold = excluded.hold, policy = excluded.policy, benches = excluded.benches,
      cost = excluded.cost, trends = excluded.trends, poll = excluded.poll, revision = excluded.revision`;
  await storeProfiles(tx, changes);
  await storeSeats(tx, changes);
}

async function storeProfiles(tx: Transaction, changes: AccountChange[]): Promise<void> {
  const gone = changes.flatMap(({ before, after }) => without(before?.profiles, after.profiles));
  if (gone.length > 0) {
    await tx.$executeRaw`
      DELETE FROM public."Profile" WHERE ("machineId", harness, label) IN (
        SELECT "machineId", harness, label
        FROM jsonb_populate_recordset(NULL::public."Profile", ${JSON.stringify(gone)}::jsonb))`;
  }
  const added = changes.flatMap(({ before, after }) => without(after.profiles, before?.profiles));
  if (added.length > 0) await tx.profile.createMany({ data: added });
}

async function storeSeats(tx: Transaction, changes: AccountChange[]): Promise<void> {
  const gone = changes.flatMap(({ before, after }) => without(before?.seats, after.seats));
  if (gone.length > 0) await tx.seat.deleteMany({ where: { id: { in: gone.map(({ id }) => id) } } });
  const added = changes.flatMap(({ before, after }) => without(after.seats, before?.seats));
  if (added.length === 0) return;
  // A seat outlives a lead that is removed.
  await tx.$executeRaw`
    INSERT INTO public."Seat"
      (id, kind, "accountId", "machineId", "leadId", choice, minutes, "isSpare", "createdAt", "startedAt", "expiresAt")
    SELECT id, kind, "accountId", "machineId", (SELECT id FROM public."Lead" WHERE id = seat."leadId"),
      choice, minutes, "isSpare", "createdAt", "startedAt", "expiresAt"
    FROM jsonb_populate_recordset(NULL::public."Seat", ${JSON.stringify(added)}::jsonb) AS seat`;
}
