import { createHmac, randomBytes } from 'node:crypto';
import type { WakeKind, WebhookFormat } from '@leeway/protocol';
import { SECOND_MS } from '@leeway/protocol/durations';

export interface WebhookEvent {
  id: string;
  kind: WakeKind | 'test';
  accountId: string | null;
  taskId: string | null;
  text: string;
  createdAt: Date;
}

export interface Message {
  headers: Record<string, string>;
  body: string;
}

const SECRET_PREFIX = 'whsec_';
const JSON_HEADERS = { 'content-type': 'application/json' };
const URGENT_KINDS: readonly WebhookEvent['kind'][] = ['run-out', 'ran-out', 'signed-out'];

const FORMATS: Record<WebhookFormat, (event: WebhookEvent) => Message> = {
  json: ({ id, kind, accountId, taskId, text, createdAt }) => ({
    headers: JSON_HEADERS,
    body: JSON.stringify({ id, kind, accountId, taskId, text, createdAt }),
  }),
  slack: ({ text }) => ({
    headers: JSON_HEADERS,
    // Slack reads these three as mentions and links, even with its markup off.
    body: JSON.stringify({
      text: text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
      mrkdwn: false,
    }),
  }),
  ntfy: ({ kind, text }) => ({
    headers: {
      'content-type': 'text/plain; charset=utf-8',
      title: `Leeway: ${kind}`,
      priority: URGENT_KINDS.includes(kind) ? 'high' : 'default',
    },
    body: text,
  }),
};

export function newSigningSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString('base64');
}

/** Signed as the Standard Webhooks specification says, so that its libraries can verify it. */
export function signedMessage(event: WebhookEvent, format: WebhookFormat, secret: string, nowMs: number): Message {
  const { headers, body } = FORMATS[format](event);
  const timestamp = String(Math.floor(nowMs / SECOND_MS));
  const signature = createHmac('sha256', Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64'))
    .update(`${event.id}.${timestamp}.${body}`)
    .digest('base64');
  return {
    headers: {
      ...headers,
      'webhook-id': event.id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    },
    body,
  };
}
