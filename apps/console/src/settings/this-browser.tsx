import { useQuery } from '@tanstack/react-query';
import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { meQuery } from '../hub/queries.js';
import { signOut } from '../hub/sign-in.js';
import { chosenTheme } from '../shell/theme.js';
import { useStore } from '../store.js';
import { type Action, perform } from '../ui/action.js';
import { Button } from '../ui/button.js';
import { Segments } from '../ui/filters.js';
import { Setting } from './setting.js';

export const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
];

export const SIGN_OUT: Action = { label: 'Sign out', icon: LogOut, run: signOut };

export function ThisBrowser(): ReactNode {
  const { data: me } = useQuery(meQuery);
  const theme = useStore(chosenTheme) ?? 'system';
  return (
    <Setting title="This browser" about="Kept here, and nowhere else.">
      <ul className="card">
        <li className="row centred">
          <strong className="row-words">Theme</strong>
          <Segments label="Theme" options={THEMES} value={theme} onChange={chosenTheme.set} />
        </li>
        <li className="row">
          <div className="row-words">
            <strong>Signed in{me && ` as ${me.kind}`}</strong>
            <small>{me && `The hub runs Leeway ${me.version}`}</small>
          </div>
          <Button icon={SIGN_OUT.icon} onClick={() => void perform(SIGN_OUT)}>
            {SIGN_OUT.label}
          </Button>
        </li>
      </ul>
    </Setting>
  );
}
