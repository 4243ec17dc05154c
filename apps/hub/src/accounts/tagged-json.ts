import type { FastifyReply } from 'fastify';
import fresh from 'fresh';
import { createHash } from 'node:crypto';

export interface TaggedJson {
  bytes: Buffer;
  etag: string;
}

const INSTANT_TO_THE_MINUTE = /^\d{4}-\d\d-\d\dT\d\d:\d\d(?=:)/;

/** Ages and paces creep by the millisecond, so a tag of the bytes would never match twice. */
function withoutCreep(key: string, value: unknown): unknown {
  if (key === 'ageSeconds') return undefined;
  if (typeof value === 'number') return value.toFixed(2);
  return typeof value === 'string' ? (INSTANT_TO_THE_MINUTE.exec(value)?.[0] ?? value) : value;
}

/** With a weak tag, which stays the same while the answer means the same. */
export function taggedJson(answer: { observedAt: string }): TaggedJson {
  const meaning = JSON.stringify({ ...answer, observedAt: null }, withoutCreep);
  const etag = `W/"${createHash('sha1').update(meaning).digest('base64url')}"`;
  return { bytes: Buffer.from(JSON.stringify(answer)), etag };
}

export function sendTagged(reply: FastifyReply, { bytes, etag }: TaggedJson): void {
  // fetch adds `no-cache` to every conditional request, which `fresh` would take as asking for the body.
  const isKnown = fresh({ 'if-none-match': reply.request.headers['if-none-match'] }, { etag });
  reply.header('etag', etag).header('cache-control', 'private, no-cache');
  if (isKnown) reply.code(304).send();
  else reply.type('application/json; charset=utf-8').send(bytes);
}
