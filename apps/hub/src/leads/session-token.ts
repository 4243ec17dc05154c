import type { Rows, Transaction } from '@leeway/database';
import { createHmac } from 'node:crypto';
import { hashOf } from '../access/secrets.js';
import { newId } from '../platform/ids.js';

/**
 * A session asks for its token many times, and only a hash is stored. So the token is derived from
 * its row's id and the machine's own secret: the same each time, and new after a revocation.
 */
export async function sessionToken(tx: Transaction, lead: Rows.Lead, machineToken: string): Promise<string> {
  const known = await tx.token.findFirst({ where: { leadId: lead.id } });
  const id = known?.id ?? newId('token');
  const token = `lw_${createHmac('sha256', machineToken).update(id).digest('base64url')}`;
  if (!known) {
    const { name, lastSeenAt: createdAt } = lead;
    await tx.token.create({ data: { id, hash: hashOf(token), kind: 'lead', name, leadId: lead.id, createdAt } });
  }
  return token;
}
