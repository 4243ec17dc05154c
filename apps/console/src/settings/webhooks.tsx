import type { WakeKind, Webhook, WebhookFormat, WebhookRequest } from '@leeway/protocol';
import { withoutPassword } from '@leeway/protocol/without-password';
import { useQuery } from '@tanstack/react-query';
import { Plus, Send, Trash2, Webhook as WebhookIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import { refresh, webhooksQuery } from '../hub/queries.js';
import { type Action, ActionButton } from '../ui/action.js';
import { askFirst, Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { useDraft } from '../ui/drafts.js';
import { Input, Select } from '../ui/fields.js';
import { Form } from '../ui/form.js';
import { Empty, Loaded } from '../ui/page.js';
import { Ago } from '../ui/time.js';
import { showToast } from '../ui/toasts.js';
import { facts } from '../words.js';
import { showSecretOnce } from './secret-dialog.js';
import { Setting } from './setting.js';

const FORMATS: Record<WebhookFormat, string> = { json: 'JSON', slack: 'Slack', ntfy: 'ntfy' };

const SENDS = { '': 'Warnings about accounts', digest: 'The daily digest', 'task-ended': 'Each task that ends' };

async function create({ kind, ...request }: WebhookRequest & { kind?: WakeKind }): Promise<void> {
  const { secret } = await hub.createWebhook({ ...request, kinds: kind && [kind] });
  showSecretOnce('The webhook’s signing secret', secret);
  void refresh('settings');
}

export const ADD_WEBHOOK: Action = { label: 'Add a webhook', icon: Plus, run: () => openDialog(<AddWebhookDialog />) };

function AddWebhookDialog(): ReactNode {
  return (
    <Dialog title="Add a webhook">
      <Form label="Add" draft={useDraft('new webhook')} onSubmit={create}>
        <Input label="Address" name="url" type="url" placeholder="https://" required />
        <Select label="Format" name="format" options={FORMATS} />
        <Select label="Sends" name="kind" options={SENDS} />
      </Form>
    </Dialog>
  );
}

export function testWebhook({ id, url }: Webhook): Action {
  return {
    label: 'Test',
    subject: withoutPassword(url),
    icon: Send,
    async run() {
      const { lastError } = await hub.testWebhook(id);
      showToast(lastError ? 'danger' : 'good', lastError ?? 'The sample message was delivered.');
      await refresh('settings');
    },
  };
}

export function removeWebhook({ id, url }: Webhook): Action {
  return {
    label: 'Remove',
    subject: withoutPassword(url),
    icon: Trash2,
    run: () =>
      askFirst({
        question: 'Remove this webhook?',
        consequence: `Nothing more is sent to ${withoutPassword(url)}.`,
        label: 'Remove the webhook',
        run: () => hub.removeWebhook(id).then(() => refresh('settings')),
      }),
  };
}

export function Webhooks(): ReactNode {
  return (
    <Setting
      title="Webhooks"
      about="Signed messages about your accounts and tasks."
      action={<ActionButton action={ADD_WEBHOOK} />}
    >
      <Loaded query={useQuery(webhooksQuery)}>
        {(webhooks) =>
          webhooks.length === 0 ? (
            <Empty icon={WebhookIcon} title="No webhooks yet">
              <p>Add a Slack or ntfy address to hear of a run-out on your phone.</p>
            </Empty>
          ) : (
            <ul className="card">
              {webhooks.map((webhook) => (
                <WebhookRow key={webhook.id} webhook={webhook} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Setting>
  );
}

function WebhookRow({ webhook }: { webhook: Webhook }): ReactNode {
  const { url, format, kinds, lastDeliveredAt, lastError } = webhook;
  return (
    <li className="row">
      <div className="row-words">
        <strong>{withoutPassword(url)}</strong>
        <small>
          {facts(FORMATS[format], kinds.join(', '), lastDeliveredAt ? 'delivered ' : 'nothing delivered yet')}
          {lastDeliveredAt && <Ago at={lastDeliveredAt} />}
        </small>
        {lastError && (
          <small className="toned" data-tone="danger">
            Failed: {lastError}
          </small>
        )}
      </div>
      <div className="actions">
        <ActionButton action={testWebhook(webhook)} look="quiet" />
        <ActionButton action={removeWebhook(webhook)} look="quiet" />
      </div>
    </li>
  );
}
