import { createSavedStore, createStore } from '../store.js';
import { hub, hubWithToken, savedToken, sentenceOf } from './client.js';

/** Set only for a token that was issued to this browser. A pasted one may be in use elsewhere. */
const ownTokenId = createSavedStore('leeway.token-id');

/** Why this browser is signed out, when the person did not ask for that. */
export const signedOutBecause = createStore<string | null>(null);

export async function signInFromLink(): Promise<void> {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (!key) return;
  history.replaceState(null, '', location.pathname + location.search);
  try {
    const { id, token } = await hubWithToken(null).signIn(key);
    ownTokenId.set(id);
    savedToken.set(token);
  } catch (error) {
    signedOutBecause.set(sentenceOf(error));
  }
}

export async function signInWithToken(token: string): Promise<void> {
  if (!/^[!-~]+$/.test(token)) throw new Error('A token is one word of plain letters and digits. Copy it again.');
  const { kind } = await hubWithToken(token).whoAmI();
  if (kind === 'machine') throw new Error('That is a machine’s token. Use an owner or reader token.');
  savedToken.set(token);
}

export async function signOut(): Promise<void> {
  const id = ownTokenId.get();
  try {
    if (id) await hub.revokeToken(id);
  } finally {
    forgetToken(null);
  }
}

export function forgetToken(because: string | null): void {
  signedOutBecause.set(because);
  ownTokenId.set(null);
  savedToken.set(null);
}
