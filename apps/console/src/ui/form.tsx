import './form.css';
import { type ReactNode, type SubmitEvent, use, useState } from 'react';
import { writesInDoubt } from '../hub/writes.js';
import { useStore } from '../store.js';
import { Button, type ButtonLook } from './button.js';
import { CloseDialog } from './dialogs.js';
import { type FormDraft, FormContext, useDraft } from './drafts.js';
import { type FormPatch, changesIn, filledIn, refusalIn, type FormRefusal } from './form-controls.js';
import { Refusal } from './refusal.js';
import { showToast } from './toasts.js';
import { WriteInDoubt } from './write-in-doubt.js';

interface Common<Fields> {
  label: string;
  look?: ButtonLook;
  readOnly?: boolean;
  /** Keeps what was typed after the form has closed. */
  draft?: FormDraft;
  /** A second button, which asks a question about what is filled in, and leaves the form open. */
  preview?: { label: string; ask: (filled: Fields) => Promise<ReactNode> };
  children: ReactNode;
}

/** A form makes something new from all its fields, or saves the changes to something that the hub has. */
type FormProps<Fields> = Common<Fields> &
  ({ onSubmit: (filled: Fields) => Promise<unknown> } | { onSave: (changes: FormPatch<Fields>) => Promise<unknown> });

/** A refusal keeps what was typed. Success closes the dialog that the form is in, and no other. */
export function Form<Fields>(props: FormProps<Fields>): ReactNode {
  const { label, look = 'primary', readOnly, preview, children } = props;
  const ownDraft = useDraft();
  const draft = props.draft ?? ownDraft;
  const edits = useStore(draft);
  const closeDialog = use(CloseDialog);
  const [isBusy, setBusy] = useState(false);
  const isInDoubt = useStore(writesInDoubt) > 0 && isBusy;
  // Both are about the form as it was then, so the next edit takes them away.
  const [said, say] = useState<{ about: unknown; refused?: FormRefusal; answer?: ReactNode }>();
  const { refused, answer } = said?.about === edits ? said : {};

  async function send(form: HTMLFormElement): Promise<void> {
    if ('onSubmit' in props) await props.onSubmit(filledIn(form) as Fields);
    else if (Object.keys(changesIn(form)).length > 0) await props.onSave(changesIn(form) as FormPatch<Fields>);
    else showToast('good', 'Nothing was changed.');
    draft.set(new Map([...draft.get()].filter(([name, value]) => edits.get(name) !== value)));
    closeDialog();
  }

  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (isBusy) return;
    const form = event.currentTarget;
    const question = event.nativeEvent.submitter?.dataset.preview && preview;
    setBusy(true);
    say(undefined);
    try {
      if (question) say({ about: edits, answer: await question.ask(filledIn(form) as Fields) });
      else await send(form);
    } catch (error) {
      const refusal = refusalIn(form, error);
      if (form.isConnected) say({ about: draft.get(), refused: refusal });
      else showToast('danger', refusal.sentence);
    } finally {
      setBusy(false);
    }
  }

  return (
    <FormContext value={{ draft, marksEdits: 'onSave' in props, refusedFields: refused?.fields ?? [] }}>
      <form className="form" onSubmit={(event) => void submit(event)}>
        <fieldset disabled={readOnly === true || isInDoubt}>{children}</fieldset>
        {!readOnly && (
          <footer>
            {refused && <Refusal sentence={refused.sentence} />}
            {isInDoubt && <WriteInDoubt />}
            <div className="form-answer" role="status" hidden={!answer}>
              {answer}
            </div>
            <div className="form-buttons" hidden={isInDoubt}>
              <Button type="submit" look={look} busy={isBusy}>
                {label}
              </Button>
              {preview && (
                <Button type="submit" data-preview busy={isBusy}>
                  {preview.label}
                </Button>
              )}
              {props.draft && edits.size > 0 && (
                <Button look="quiet" onClick={() => draft.set(new Map())}>
                  Discard
                </Button>
              )}
            </div>
          </footer>
        )}
      </form>
    </FormContext>
  );
}
