import { CircleX } from 'lucide-react';
import type { ReactNode } from 'react';

export function Refusal({ sentence }: { sentence: string }): ReactNode {
  return (
    <p className="note" data-tone="danger" role="alert">
      <CircleX />
      {sentence}
    </p>
  );
}
