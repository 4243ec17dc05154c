import { Copyable } from '../ui/copyable.js';
import { Dialog, openDialog } from '../ui/dialog.js';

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
