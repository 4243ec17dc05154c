import './dialog.css';
import { X } from 'lucide-react';
import { type ReactNode, use, useLayoutEffect, useRef } from 'react';
import { Button } from './button.js';
import { CloseDialog, openDialog } from './dialogs.js';
import { Form } from './form.js';

interface ModalProps {
  label: string;
  className: string;
  /** `any` also closes it on a click outside. */
  closedBy?: 'any';
  children: ReactNode;
}

/** The browser's own dialog traps focus, closes on Escape, and gives focus back. */
export function Modal({ label, className, closedBy, children }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Left on Close, the focus would let a second Enter dismiss what the first one opened.
    dialog?.querySelector<HTMLElement>('textarea, input:not([type=radio]), .copyable button')?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={`modal card ${className}`}
      aria-label={label}
      closedby={closedBy}
      onCancel={use(CloseDialog)}
    >
      {children}
    </dialog>
  );
}

export function Dialog({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Modal label={title} className="dialog">
      <header>
        <h2>{title}</h2>
        <Button look="quiet" icon={X} aria-label="Close" onClick={use(CloseDialog)} />
      </header>
      {children}
    </Modal>
  );
}

interface Confirmation {
  question: string;
  consequence: string;
  label: string;
  run: () => Promise<void>;
}

export function askFirst({ question, consequence, label, run }: Confirmation): void {
  openDialog(
    <Dialog title={question}>
      <Form label={label} look="danger" onSubmit={run}>
        <p className="muted">{consequence}</p>
      </Form>
    </Dialog>,
  );
}
