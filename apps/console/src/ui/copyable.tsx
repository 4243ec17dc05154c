import './copyable.css';
import { Check, Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Button } from './button.js';

export function Copyable({ text }: { text: string }): ReactNode {
  const code = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string | null>(null);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      // A page served over plain HTTP has no clipboard, so leave the text ready for Ctrl-C.
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  }

  return (
    <div className="copyable">
      <code ref={code}>{text}</code>
      <Button icon={copied === text ? Check : Copy} aria-live="polite" onClick={() => void copy()}>
        {copied === text ? 'Copied' : 'Copy'}
      </Button>
    </div>
  );
}
