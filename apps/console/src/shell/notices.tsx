import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { unrevokedTokenId } from '../hub/sign-in.js';
import { writesInDoubt } from '../hub/writes.js';
import { useStore } from '../store.js';
import { Toasts } from '../ui/toasts.js';
import { WriteInDoubt } from '../ui/write-in-doubt.js';

/** Toasts, and what stays on screen for as long as it is true. */
export function Notices(): ReactNode {
  const isInDoubt = useStore(writesInDoubt) > 0;
  const tokenId = useStore(unrevokedTokenId);
  return (
    <div className="toasts" role="log" aria-label="Notices">
      {tokenId && (
        <p className="note unrevoked" data-tone="warning">
          <TriangleAlert />
          <span>
            This browser has let go of its token, but the hub has not revoked it yet. Leave this page open until it has,
            or run <code>leeway tokens revoke {tokenId}</code>
          </span>
        </p>
      )}
      {isInDoubt && !tokenId && <WriteInDoubt />}
      <Toasts />
    </div>
  );
}
