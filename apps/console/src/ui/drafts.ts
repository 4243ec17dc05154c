import { createContext, use, useState } from 'react';
import { createStore, type Store, useStore } from '../store.js';

/** What a person has typed or chosen, by field name. Every other field shows the value that it is given. */
export type Edits = ReadonlyMap<string, string>;
export type FormDraft = Store<Edits>;

const drafts = new Map<string, FormDraft>();

/** A draft with a name outlives its form, so closing a dialog or leaving a page loses nothing. */
export function useDraft(name?: string): FormDraft {
  const [draft] = useState(() => {
    const found = (name !== undefined && drafts.get(name)) || createStore<Edits>(new Map());
    if (name !== undefined) drafts.set(name, found);
    return found;
  });
  return draft;
}

export function forgetDrafts(): void {
  drafts.clear();
}

/** A field's value, and how to change it. */
export function useDraftValue(draft: FormDraft, name: string, given: string): [string, (value: string) => void] {
  function change(value: string): void {
    const edits = new Map(draft.get());
    if (value === given) edits.delete(name);
    else edits.set(name, value);
    draft.set(edits);
  }
  return [useStore(draft).get(name) ?? given, change];
}

interface FormState {
  draft: FormDraft;
  /** The form changes something that the hub has stored, so an edit is marked until it is saved. */
  marksEdits: boolean;
  refusedFields: readonly string[];
}

export const FormContext = createContext<FormState | null>(null);

export function useFormState(): FormState {
  const state = use(FormContext);
  if (!state) throw new Error('A field belongs inside a Form.');
  return state;
}
