import { type ComponentProps, type ReactNode, useId } from 'react';

interface Labelled {
  label: string;
  hint?: string;
}

interface FieldProps extends Labelled {
  control: (wiring: { id: string; 'aria-describedby': string | undefined }) => ReactNode;
}

function Field({ label, hint, control }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

type InputProps = Labelled & ComponentProps<'input'> & { suggestions?: string[] };

export function Input({ label, hint, suggestions, ...input }: InputProps): ReactNode {
  const listId = useId();
  return (
    <>
      <Field
        label={label}
        hint={hint}
        control={(wiring) => (
          <input autoComplete="off" autoCapitalize="off" list={suggestions && listId} {...wiring} {...input} />
        )}
      />
      {suggestions && (
        <datalist id={listId}>
          {[...new Set(suggestions)].map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </>
  );
}

export function TextArea({ label, hint, ...area }: Labelled & ComponentProps<'textarea'>): ReactNode {
  return <Field label={label} hint={hint} control={(wiring) => <textarea {...wiring} {...area} />} />;
}

type SelectProps = Labelled & ComponentProps<'select'> & { options: Record<string, string> };

export function Select({ label, hint, options, ...select }: SelectProps): ReactNode {
  const choices = Object.entries(options).map(([value, words]) => (
    <option key={value} value={value}>
      {words}
    </option>
  ));
  return (
    <Field label={label} hint={hint} control={(wiring) => <select {...wiring} {...select} children={choices} />} />
  );
}

export function Checkbox({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  return <Field label={label} hint={hint} control={(wiring) => <input type="checkbox" {...wiring} {...input} />} />;
}
