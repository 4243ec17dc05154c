import './toasts.css';
import { SECOND_MS } from '@leeway/protocol/durations';
import { CircleCheck, CircleX, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { createStore, useStore } from '../store.js';
import { MarkIcon } from './badge.js';
import { Button } from './button.js';

const KINDS = {
  good: { icon: CircleCheck, label: 'Done', shownMs: 4 * SECOND_MS },
  warning: { icon: TriangleAlert, label: 'Warning', shownMs: 20 * SECOND_MS },
  danger: { icon: CircleX, label: 'Refused', shownMs: 20 * SECOND_MS },
};
const MOST_SHOWN = 3;

interface Toast {
  tone: keyof typeof KINDS;
  text: string;
}

const toasts = createStore<Toast[]>([]);

function dismiss(toast: Toast): void {
  toasts.set(toasts.get().filter((other) => other !== toast));
}

export function showToast(tone: Toast['tone'], text: string): void {
  const toast = { tone, text };
  // One warning wakes every lead on the account, but is news only once.
  toasts.set([...toasts.get().filter((other) => other.text !== text), toast].slice(-MOST_SHOWN));
  setTimeout(() => dismiss(toast), KINDS[tone].shownMs);
}

export function Toasts(): ReactNode {
  return useStore(toasts).map((toast) => (
    <div key={toast.text} className="toast card">
      <MarkIcon tone={toast.tone} {...KINDS[toast.tone]} />
      <p>{toast.text}</p>
      <Button look="quiet" icon={X} aria-label="Dismiss" onClick={() => dismiss(toast)} />
    </div>
  ));
}
