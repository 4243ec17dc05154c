import { hash, randomBytes } from 'node:crypto';

/** The prefix lets people and secret scanners tell what they are looking at. */
export function newSecret(prefix: string): string {
  return `${prefix}_${randomBytes(24).toString('base64url')}`;
}

/** A fast hash is enough: a secret is random, so there is nothing to guess. */
export function hashOf(secret: string): string {
  return hash('sha256', secret);
}
