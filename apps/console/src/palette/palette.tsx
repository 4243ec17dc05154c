import './palette.css';
import { useQuery } from '@tanstack/react-query';
import { Command as Menu } from 'cmdk';
import { type ReactNode, use, useEffect, useMemo, useState } from 'react';
import {
  leadsQuery,
  machinesQuery,
  settingsQuery,
  tokensQuery,
  usageQuery,
  useIsOwner,
  webhooksQuery,
} from '../hub/queries.js';
import { shownUntil as digestUntil } from '../round/last-look.js';
import { useStore } from '../store.js';
import { perform } from '../ui/action.js';
import { Modal } from '../ui/dialog.js';
import { CloseDialog, closeDialogs, openDialog } from '../ui/dialogs.js';
import { type PaletteCommand, findCommands } from './commands.js';
import { useFoundTasks } from './found-tasks.js';

export function openPalette(): void {
  openDialog(<Palette />);
}

export function usePaletteShortcut(): void {
  useEffect(() => {
    function toggle(event: KeyboardEvent): void {
      if (!(event.metaKey || event.ctrlKey) || event.key.toLowerCase() !== 'k') return;
      event.preventDefault();
      const open = document.querySelector('dialog');
      // Any other dialog may hold something half typed.
      if (!open) openPalette();
      else if (open.matches('.palette')) closeDialogs();
    }
    addEventListener('keydown', toggle);
    return () => removeEventListener('keydown', toggle);
  }, []);
}

function Palette(): ReactNode {
  const [search, setSearch] = useState('');
  const close = use(CloseDialog);
  const isOwner = useIsOwner();
  const accounts = useQuery(usageQuery).data?.accounts;
  const machines = useQuery(machinesQuery).data;
  const leads = useQuery(leadsQuery).data;
  const roles = useQuery(settingsQuery).data?.roles;
  const webhooks = useQuery({ ...webhooksQuery, enabled: isOwner }).data;
  const tokens = useQuery({ ...tokensQuery, enabled: isOwner }).data;
  const tasks = useFoundTasks(search);
  const shownUntil = useStore(digestUntil);
  const groups = useMemo(
    () => findCommands({ isOwner, shownUntil, tasks, accounts, machines, leads, roles, webhooks, tokens }, search),
    [isOwner, shownUntil, tasks, accounts, machines, leads, roles, webhooks, tokens, search],
  );

  // Matches come and go as the fleet changes, and Enter must always have one.
  const [pointedAt, point] = useState('');
  const keys = groups.flatMap(({ commands }) => commands.map(({ key }) => key));
  const selected = keys.includes(pointedAt) ? pointedAt : (keys[0] ?? '');

  function choose(command: PaletteCommand): void {
    close();
    void perform(command);
  }

  return (
    <Modal label="Search and commands" className="palette" closedBy="any">
      <Menu label="Search" shouldFilter={false} vimBindings={false} loop value={selected} onValueChange={point}>
        <Menu.Input placeholder="Search, or type a command" value={search} onValueChange={setSearch} />
        <Menu.List tabIndex={0}>
          {groups.map(({ heading, commands }) => (
            <Menu.Group key={heading} heading={heading}>
              {commands.map((command) => (
                <Menu.Item key={command.key} value={command.key} onSelect={() => choose(command)}>
                  <command.icon />
                  <span className="truncated">
                    <span className={command.subject && 'muted'}>{command.label}</span> {command.subject}
                  </span>
                  <small>{command.hint}</small>
                </Menu.Item>
              ))}
            </Menu.Group>
          ))}
        </Menu.List>
        <footer role="status">
          {groups.length === 0 ? (
            'Nothing matches.'
          ) : (
            <>
              <kbd>↑</kbd> <kbd>↓</kbd> to move <kbd>Enter</kbd> to choose <kbd>Esc</kbd> to close
            </>
          )}
        </footer>
      </Menu>
    </Modal>
  );
}
