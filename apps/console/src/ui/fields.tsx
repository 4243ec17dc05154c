import { type ComponentProps, type ReactNode, useId } from 'react';
import { useDraftValue, useFormState } from './drafts.js';

interface Described<Given = string | number> {
  label: string;
  hint?: string;
  /** As the hub names it in a request. */
  name: string;
  /** What it shows until it is edited. It may change meanwhile. */
  given?: Given;
}

interface Wiring {
  id: string;
  name: string;
  'aria-describedby': string | undefined;
  'aria-invalid': boolean;
  'data-edited': boolean;
}

interface FieldProps extends Described {
  control: (wiring: Wiring, value: string, change: (value: string) => void) => ReactNode;
}

function Field({ label, hint, name, given = '', control }: FieldProps): ReactNode {
  const id = useId();
  const { draft, marksEdits, refusedFields } = useFormState();
  const [value, change] = useDraftValue(draft, name, String(given));
  const isEdited = value !== String(given);
  const wiring = {
    id,
    name,
    'aria-describedby': hint && `${id}-hint`,
    'aria-invalid': refusedFields.includes(name),
    'data-edited': isEdited,
  };
  return (
    <div className="field">
      <div className="field-label">
        <label htmlFor={id}>{label}</label>
        {marksEdits && isEdited && <small className="unsaved">Unsaved</small>}
      </div>
      {control(wiring, value, change)}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export type InputProps = Described & ComponentProps<'input'> & { suggestions?: string[] };

export function Input({ label, hint, name, given, suggestions, ...input }: InputProps): ReactNode {
  const listId = useId();
  return (
    <>
      <Field
        {...{ label, hint, name, given }}
        control={(wiring, value, change) => (
          <input
            autoComplete="off"
            autoCapitalize="off"
            list={suggestions && listId}
            value={value}
            onChange={({ target }) => change(target.value)}
            {...wiring}
            {...input}
          />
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

export function TextArea({ label, hint, name, given, ...area }: Described & ComponentProps<'textarea'>): ReactNode {
  return (
    <Field
      {...{ label, hint, name, given }}
      control={(wiring, value, change) => (
        <textarea value={value} onChange={({ target }) => change(target.value)} {...wiring} {...area} />
      )}
    />
  );
}

export function Select({ options, ...field }: Described & { options: Record<string, string> }): ReactNode {
  return (
    <Field
      {...field}
      given={field.given ?? Object.keys(options)[0]}
      control={(wiring, value, change) => (
        <select value={value} onChange={({ target }) => change(target.value)} {...wiring}>
          {Object.entries(options).map(([option, words]) => (
            <option key={option} value={option}>
              {words}
            </option>
          ))}
        </select>
      )}
    />
  );
}

export function Checkbox({ given = false, ...field }: Described<boolean>): ReactNode {
  return (
    <Field
      {...field}
      given={String(given)}
      control={(wiring, value, change) => (
        <input
          type="checkbox"
          checked={value === 'true'}
          onChange={({ target }) => change(String(target.checked))}
          {...wiring}
        />
      )}
    />
  );
}
