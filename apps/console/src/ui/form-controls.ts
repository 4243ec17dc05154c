import { HubRefusal } from '@leeway/client';
import { sentenceOf } from '../hub/client.js';

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
type Value = string | number | boolean | undefined;

/** Only the fields that were edited. As in a merge patch, one that was cleared is null. */
export type FormPatch<Fields> = { [Name in keyof Fields]?: Exclude<Fields[Name], undefined> | null };

export interface FormRefusal {
  sentence: string;
  fields: string[];
}

function controlsOf(form: HTMLFormElement): Control[] {
  return [...form.querySelectorAll<Control>('.field [name]')];
}

function valueOf(control: Control): Value {
  if (control instanceof HTMLInputElement && control.type === 'checkbox') return control.checked;
  const text = control.value.trim();
  if (text === '') return undefined;
  return control.type === 'number' ? Number(text) : text;
}

/** The fields on screen by name. A blank one is undefined. */
export function filledIn(form: HTMLFormElement): Record<string, Value> {
  return Object.fromEntries(controlsOf(form).map((control) => [control.name, valueOf(control)]));
}

export function changesIn(form: HTMLFormElement): Record<string, Value | null> {
  const edited = controlsOf(form).filter(({ dataset }) => dataset.edited === 'true');
  return Object.fromEntries(edited.map((control) => [control.name, valueOf(control) ?? null]));
}

/** The hub names a field by its path in the request, such as `roles.reviewer.model`. A person knows its label. */
export function refusalIn(form: HTMLFormElement, error: unknown): FormRefusal {
  const errors = error instanceof HubRefusal ? error.problem.errors : undefined;
  if (!errors) return { sentence: sentenceOf(error), fields: [] };
  const faults = errors.map(({ field, message }) => {
    const control = controlsOf(form).find(({ name }) => `.${field}.`.includes(`.${name}.`));
    return { name: control?.name ?? field, words: `${control?.labels?.[0]?.textContent ?? field}: ${message}.` };
  });
  return { sentence: faults.map(({ words }) => words).join(' '), fields: faults.map(({ name }) => name) };
}
