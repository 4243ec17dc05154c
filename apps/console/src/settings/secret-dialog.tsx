import { Copyable } from '../ui/copyable.js';
import { Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';

export function showSecretOnce(title: string, secret: string): void {
  openDialog(
    <Dialog title={title}>
      <div className="dialog-body">
        <p className="muted">Copy it now. It is not shown again.</p>
        <Copyable text={secret} />
      </div>
    </Dialog>,
  );
}
