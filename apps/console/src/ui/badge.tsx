import './badge.css';
import type { Tone } from '@leeway/protocol';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

/** A state's colour never comes without its own shape and word. */
export interface Mark {
  tone: Tone;
  icon: LucideIcon;
  label: string;
}

export function Badge({ tone, icon: Icon, label }: Mark): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      <Icon />
      {label}
    </span>
  );
}

export function MarkIcon({ tone, icon: Icon, label }: Mark): ReactNode {
  return (
    <Icon className="toned" data-tone={tone} role="img" aria-label={label}>
      <title>{label}</title>
    </Icon>
  );
}
