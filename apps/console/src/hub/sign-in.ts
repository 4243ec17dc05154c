import { HubRefusal } from '@leeway/client';
import { createSavedStore, createStore } from '../store.js';
import { showToast } from '../ui/toasts.js';
import { hubWithToken, savedToken, sentenceOf } from './client.js';
import { stopResending } from './writes.js';

/** Set only for a token that was issued to this browser. A pasted one may be in use elsewhere. */
const ownTokenId = createSavedStore('leeway.token-id');

/** Why this browser is signed out, when the person did not ask for that. */
export const signedOutBecause = createStore<string | null>(null);
export const isSigningIn = createStore(false);
/** The id of a token that this browser has let go of, and the hub has not confirmed as revoked. */
export const unrevokedTokenId = createStore<string | null>(null);

export async function signInFromLink(): Promise<void> {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (!key) return;
  history.replaceState(null, '', location.pathname + location.search);
  isSigningIn.set(true);
  try {
    const { id, token } = await hubWithToken(null).signIn(key);
    void revokeOwnToken();
    ownTokenId.set(id);
    savedToken.set(token);
  } catch (error) {
    if (savedToken.get()) showToast('warning', `You are still signed in as before. ${sentenceOf(error)}`);
    else signedOutBecause.set(sentenceOf(error));
  } finally {
    isSigningIn.set(false);
  }
}

export async function signInWithToken(token: string): Promise<void> {
  if (!/^[!-~]+$/.test(token)) throw new Error('A token is one word of plain letters and digits. Copy it again.');
  const { kind } = await hubWithToken(token).whoAmI();
  if (kind === 'machine') throw new Error('That is a machine’s token. Use an owner or reader token.');
  savedToken.set(token);
}

export function signOut(): void {
  stopResending();
  void revokeOwnToken();
  forgetToken(null);
}

export function forgetToken(because: string | null): void {
  signedOutBecause.set(because);
  ownTokenId.set(null);
  savedToken.set(null);
}

async function revokeOwnToken(): Promise<void> {
  const id = ownTokenId.get();
  if (!id) return;
  unrevokedTokenId.set(id);
  const isRevoked = await hubWithToken(savedToken.get())
    .revokeToken(id)
    .then(
      () => true,
      (error: unknown) => error instanceof HubRefusal && error.problem.code === 'unauthorized',
    );
  if (isRevoked) unrevokedTokenId.set(null);
}
