import './button.css';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export type ButtonLook = 'plain' | 'primary' | 'quiet' | 'danger';

interface ButtonProps extends ComponentProps<'button'> {
  icon?: LucideIcon;
  look?: ButtonLook;
  /** Ignores presses, but keeps the keyboard's place, which `disabled` would lose. */
  busy?: boolean;
}

export function Button({ icon: Icon, look = 'plain', busy, onClick, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="button"
      data-look={look}
      aria-disabled={busy}
      onClick={busy ? undefined : onClick}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}
