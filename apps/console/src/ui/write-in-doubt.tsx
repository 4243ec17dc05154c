import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { stopResending } from '../hub/writes.js';
import { Button } from './button.js';

export function WriteInDoubt(): ReactNode {
  return (
    <div className="note in-doubt" data-tone="warning" role="alert">
      <TriangleAlert />
      <p className="row-words">
        The hub cannot be reached, so it is not known whether your change was made. This page keeps sending it, and will
        say when it is. It cannot be made twice.
      </p>
      <Button onClick={stopResending}>Stop trying</Button>
    </div>
  );
}
