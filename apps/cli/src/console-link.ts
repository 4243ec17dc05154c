import type { HubClient } from '@leeway/client';

/** The key is in the fragment, which a browser never sends, and works once. */
export async function consoleLink(hub: HubClient, url: string): Promise<{ link: string; expiresAt: string }> {
  const { key, expiresAt } = await hub.createSignInKey();
  return { link: `${url.replace(/\/$/, '')}/#key=${key}`, expiresAt };
}
