import { HubRefusal } from '@leeway/client';
import type { Login, MachineLink } from '@leeway/home/credentials';
import { clientFor } from './connect.js';
import { note } from './terminal/output.js';

/** Says how to finish the job when the hub cannot be told. */
export async function revokeLogin({ token, tokenId, machineId }: Login, link: MachineLink | null): Promise<void> {
  const isGone = (error: unknown): boolean => error instanceof HubRefusal && error.problem.code === 'unauthorized';
  const isRevoked =
    link?.machineId === machineId &&
    (await clientFor({ ...link, token })
      .revokeToken(tokenId)
      .then(() => true, isGone));
  if (!isRevoked) note(`The hub was not told. To revoke the token, run this there: leeway tokens revoke ${tokenId}`);
}
