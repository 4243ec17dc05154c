import { useQuery } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { attentionQuery } from '../hub/queries.js';

/** What the hub finds wrong with a saved role or default, such as an account that does not exist. */
export function SettingsFaults({ role }: { role?: string }): ReactNode {
  const concerns = useQuery(attentionQuery).data ?? [];
  return concerns
    .filter((concern) => concern.kind === 'settings' && concern.role === role)
    .map(({ tone, trouble, words }) => (
      <p key={words} className="note" data-tone={tone} role="alert">
        <TriangleAlert />
        {trouble}. {words}
      </p>
    ));
}
