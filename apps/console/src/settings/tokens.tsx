import type { Token, TokenRequest } from '@leeway/protocol';
import { OWN_MACHINE_TOKEN } from '@leeway/protocol/token-names';
import { useQuery } from '@tanstack/react-query';
import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import { meQuery, refresh, tokensQuery } from '../hub/queries.js';
import { type Action, ActionButton } from '../ui/action.js';
import { askFirst, Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { useDraft } from '../ui/drafts.js';
import { Input, Select } from '../ui/fields.js';
import { Form } from '../ui/form.js';
import { Loaded } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';
import { Ago, Until } from '../ui/time.js';
import { capitalised } from '../words.js';
import { showSecretOnce } from './secret-dialog.js';
import { Setting } from './setting.js';

const KINDS: Record<TokenRequest['kind'], string> = {
  reader: 'Reader: sees everything, changes nothing',
  owner: 'Owner: can do anything',
};

const OWN_MACHINE_CONSEQUENCE =
  'The leeway command on the hub’s machine uses this token, and is locked out until you restart the hub, which makes a new one.';

async function create(request: TokenRequest): Promise<void> {
  const { name, token } = await hub.createToken(request);
  showSecretOnce(`The token for ${name}`, token);
  void refresh('settings');
}

export const NEW_TOKEN: Action = { label: 'New token', icon: Plus, run: () => openDialog(<NewTokenDialog />) };

function NewTokenDialog(): ReactNode {
  return (
    <Dialog title="New token">
      <Form label="Create" draft={useDraft('new token')} onSubmit={create}>
        <Input label="Name" hint="What will use it, such as “phone” or “dashboard”." name="name" required />
        <Select label="Kind" name="kind" options={KINDS} />
      </Form>
    </Dialog>
  );
}

export function revokeToken({ id, name }: Token): Action {
  return {
    label: 'Revoke',
    subject: name,
    icon: Trash2,
    run: () =>
      askFirst({
        question: `Revoke ${name}?`,
        consequence:
          name === OWN_MACHINE_TOKEN ? OWN_MACHINE_CONSEQUENCE : 'Whatever uses this token is refused from now on.',
        label: 'Revoke the token',
        run: () => hub.revokeToken(id).then(() => refresh('settings')),
      }),
  };
}

export function Tokens(): ReactNode {
  const ownId = useQuery(meQuery).data?.tokenId;
  return (
    <Setting
      title="Tokens"
      about="For browsers and automation. A machine’s or a lead’s token comes and goes with it."
      action={<ActionButton action={NEW_TOKEN} />}
    >
      <Loaded query={useQuery(tokensQuery)}>
        {(tokens) => (
          <ShortList items={tokens} first={6}>
            {(token) => (
              <li key={token.id} className="row">
                <div className="row-words">
                  <strong>{token.name}</strong> {token.id === ownId && <span className="muted">(this browser)</span>}
                  <small>
                    {capitalised(token.kind)} · made <Ago at={token.createdAt} />
                    {token.expiresAt && (
                      <>
                        {' · expires '}
                        <Until at={token.expiresAt} />
                      </>
                    )}
                  </small>
                </div>
                <ActionButton action={revokeToken(token)} look="quiet" />
              </li>
            )}
          </ShortList>
        )}
      </Loaded>
    </Setting>
  );
}
