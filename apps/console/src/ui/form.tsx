import './form.css';
import { useMutation } from '@tanstack/react-query';
import { CircleX } from 'lucide-react';
import type { ReactNode, SubmitEvent } from 'react';
import { Button, type ButtonLook } from './button.js';

/** What was filled in, by field name. A blank field is undefined. */
export type Filled = Partial<Record<string, string>>;

interface FormProps {
  label: string;
  look?: ButtonLook;
  readOnly?: boolean;
  /** More submit buttons. The one pressed adds its `name` and `value` to what was filled in. */
  otherButtons?: ReactNode;
  onSubmit: (filled: Filled) => Promise<void>;
  children: ReactNode;
}

function filledIn(form: HTMLFormElement, submitter: HTMLElement | null): Filled {
  return Object.fromEntries(
    [...new FormData(form, submitter)].flatMap(([name, value]) =>
      typeof value === 'string' && value.trim() ? [[name, value.trim()]] : [],
    ),
  );
}

/** A refusal shows the hub's sentence, and keeps what was typed. */
export function Form({ label, look = 'primary', readOnly, otherButtons, onSubmit, children }: FormProps): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: onSubmit });

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (!isPending) mutate(filledIn(event.currentTarget, event.nativeEvent.submitter));
  }

  return (
    <form className="form" onSubmit={submit}>
      <fieldset disabled={readOnly}>
        {children}
        {error && <Refusal sentence={error.message} />}
      </fieldset>
      {!readOnly && (
        <footer>
          <Button type="submit" look={look} busy={isPending}>
            {label}
          </Button>
          {otherButtons}
        </footer>
      )}
    </form>
  );
}

export function Refusal({ sentence }: { sentence: string }): ReactNode {
  return (
    <p className="note" data-tone="danger" role="alert">
      <CircleX />
      {sentence}
    </p>
  );
}
