import type { ReactNode } from 'react';
import { signedOutBecause, signInWithToken } from '../hub/sign-in.js';
import { useStore } from '../store.js';
import { Copyable } from '../ui/copyable.js';
import { Input } from '../ui/fields.js';
import { Form } from '../ui/form.js';
import { Refusal } from '../ui/refusal.js';
import { Brand } from './sidebar.js';

export function SignedOut(): ReactNode {
  const because = useStore(signedOutBecause);
  return (
    <main className="signed-out">
      <title>Sign in · Leeway</title>
      <Brand />
      <h1>Sign in</h1>
      {because && <Refusal sentence={because} />}
      <p className="muted">Run this on the hub’s machine, and open the link that it prints. Each link works once.</p>
      <Copyable text="leeway console" />
      <div className="card">
        <Form label="Sign in" onSubmit={({ token = '' }: { token?: string }) => signInWithToken(token)}>
          <Input
            label="Or paste a token"
            hint="A reader token shows everything and changes nothing."
            name="token"
            type="password"
            required
          />
        </Form>
      </div>
    </main>
  );
}
