import './dialog.css';
import { X } from 'lucide-react';
import { Fragment, type ReactNode, useLayoutEffect, useRef } from 'react';
import { createStore, useStore } from '../store.js';
import { Button } from './button.js';
import { Form } from './form.js';

const shown = createStore<{ serial: number; content: ReactNode } | null>(null);
let opened = 0;

/** One dialog shows at a time, so this replaces any other. */
export function openDialog(content: ReactNode): void {
  shown.set({ serial: ++opened, content });
}

export function closeDialog(): void {
  shown.set(null);
}

export function OpenDialog(): ReactNode {
  const dialog = useStore(shown);
  return dialog && <Fragment key={dialog.serial}>{dialog.content}</Fragment>;
}

interface ModalProps {
  label: string;
  className: string;
  /** `any` also closes it on a click outside, which suits only a dialog with nothing to lose. */
  closedBy?: 'any';
  children: ReactNode;
}

/** The browser's own dialog traps focus, closes on Escape, and gives focus back. */
export function Modal({ label, className, closedBy, children }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('textarea, input:not([type=radio])')?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={`modal card ${className}`}
      aria-label={label}
      closedby={closedBy}
      onCancel={closeDialog}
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
        <Button look="quiet" icon={X} aria-label="Close" onClick={closeDialog} />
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
      <Form label={label} look="danger" onSubmit={() => run().then(closeDialog)}>
        <p className="muted">{consequence}</p>
      </Form>
    </Dialog>,
  );
}
