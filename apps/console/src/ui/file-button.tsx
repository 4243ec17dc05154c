import { FileUp } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button } from './button.js';

export function FileButton({ label, onChoose }: { label: string; onChoose: (file: File) => Promise<void> }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={FileUp} onClick={() => input.current?.click()}>
        {label}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) void onChoose(target.files[0]);
          // So that the same file can be chosen again, once it has been edited.
          target.value = '';
        }}
      />
    </>
  );
}
