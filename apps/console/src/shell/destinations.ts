import { Gauge, ListChecks, type LucideIcon, Radar, Server, Settings } from 'lucide-react';

export interface Destination {
  path: string;
  title: string;
  icon: LucideIcon;
}

export const ROUND: Destination = { path: '/', title: 'Round', icon: Radar };
export const ACCOUNTS: Destination = { path: '/accounts', title: 'Accounts', icon: Gauge };
export const TASKS: Destination = { path: '/tasks', title: 'Tasks', icon: ListChecks };
export const MACHINES: Destination = { path: '/machines', title: 'Machines', icon: Server };
export const SETTINGS: Destination = { path: '/settings', title: 'Settings', icon: Settings };

export const DESTINATIONS = [ROUND, ACCOUNTS, TASKS, MACHINES, SETTINGS];

export const accountPath = (id: string): string => `${ACCOUNTS.path}/${id}`;
export const taskPath = (id: string): string => `${TASKS.path}/${id}`;
