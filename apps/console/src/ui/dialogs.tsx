import { createContext, type ReactNode } from 'react';
import { createStore, useStore } from '../store.js';

interface Opened {
  serial: number;
  content: ReactNode;
  close: () => void;
}

const opened = createStore<Opened[]>([]);
let serials = 0;

/** Closes the dialog that a component is in. Outside one, it does nothing. */
export const CloseDialog = createContext((): void => undefined);

/** It opens above any other, which may hold something half typed. */
export function openDialog(content: ReactNode): void {
  const serial = ++serials;
  const close = (): void => opened.set(opened.get().filter((other) => other.serial !== serial));
  opened.set([...opened.get(), { serial, content, close }]);
}

export function closeDialogs(): void {
  opened.set([]);
}

export function OpenDialogs(): ReactNode {
  return useStore(opened).map(({ serial, content, close }) => (
    <CloseDialog key={serial} value={close}>
      {content}
    </CloseDialog>
  ));
}
