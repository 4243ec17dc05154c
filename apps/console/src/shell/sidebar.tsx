import { useQuery } from '@tanstack/react-query';
import { Eye, FlaskConical, Radio, Search, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { connection } from '../hub/connection.js';
import { meQuery } from '../hub/queries.js';
import { openPalette } from '../palette/palette.js';
import { useStore } from '../store.js';
import { Badge } from '../ui/badge.js';
import { DESTINATIONS } from './destinations.js';

const PALETTE_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘K' : 'Ctrl K';

export function Brand(): ReactNode {
  return (
    <span className="brand">
      <img src="/icon.svg" alt="" />
      Leeway
    </span>
  );
}

/** On a phone it becomes a bar at the top and tabs at the bottom. */
export function Sidebar(): ReactNode {
  const [path] = useLocation();
  const { data: me } = useQuery(meQuery);
  const state = useStore(connection);
  const section = `/${path.split('/')[1] ?? ''}`;

  return (
    <header className="sidebar">
      <Brand />
      <button className="palette-button" aria-keyshortcuts="Meta+K Control+K" onClick={openPalette}>
        <Search />
        Search
        <kbd aria-hidden>{PALETTE_KEYS}</kbd>
      </button>
      <nav aria-label="Pages">
        {DESTINATIONS.map(({ path: href, title, icon: Icon }) => (
          <Link key={href} href={href} aria-current={href === section ? 'page' : undefined}>
            <Icon />
            {title}
          </Link>
        ))}
      </nav>
      <div className="sidebar-state cluster">
        {state === 'live' && <Badge tone="good" icon={Radio} label="Live" />}
        {state === 'lost' && <Badge tone="warning" icon={WifiOff} label="Offline" />}
        {me?.simulated && <Badge tone="neutral" icon={FlaskConical} label="Simulated" />}
        {me && me.kind !== 'owner' && <Badge tone="neutral" icon={Eye} label="Read-only" />}
      </div>
    </header>
  );
}
