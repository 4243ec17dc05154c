import type { Account, Lead, Machine, Settings, Task, Token, Webhook } from '@leeway/protocol';
import { Bell, SunMoon } from 'lucide-react';
import { navigate } from 'wouter/use-browser-location';
import { accountName, holdOrRelease } from '../accounts/account-actions.js';
import { rename } from '../accounts/rename-dialog.js';
import { LINK_MACHINE } from '../machines/link-dialog.js';
import { drainOrResume } from '../machines/machine-actions.js';
import { removeMachine } from '../machines/remove-dialog.js';
import { markAsSeen } from '../round/last-look.js';
import { RUN_ROUND } from '../round/round-actions.js';
import { openWakes } from '../round/wakes-dialog.js';
import { ADD_ROLE, editRole, removeRole } from '../settings/roles.js';
import { SIGN_OUT, THEMES } from '../settings/this-browser.js';
import { NEW_TOKEN, revokeToken } from '../settings/tokens.js';
import { ADD_WEBHOOK, removeWebhook, testWebhook } from '../settings/webhooks.js';
import { accountPath, ACCOUNTS, DESTINATIONS, taskPath } from '../shell/destinations.js';
import { chosenTheme } from '../shell/theme.js';
import { NEW_TASK } from '../tasks/new-task-dialog.js';
import { retry, startNow, stop } from '../tasks/task-actions.js';
import { markOf } from '../tasks/task-marks.js';
import type { Action } from '../ui/action.js';
import { closestFirst } from './search.js';

export interface PaletteCommand extends Action {
  key: string;
  /** Tells apart subjects with the same name. */
  hint?: string | null;
  /** Words that find it, and are not shown. */
  alias?: string;
}

/** A list is missing until it has loaded. */
export interface PaletteData {
  isOwner: boolean;
  /** How far the digest on screen goes, if one is. */
  shownUntil: string | null;
  /** Those that the hub found for the search, and the first in the line. */
  tasks: Task[];
  accounts?: Account[];
  machines?: Machine[];
  leads?: Lead[];
  roles?: Settings['roles'];
  webhooks?: Webhook[];
  tokens?: Token[];
}

interface Group {
  heading: string;
  /** How many show before anything is typed. */
  unprompted: number;
  commands: (fleet: PaletteData) => PaletteCommand[];
}

const MOST_FOUND = 6;

const goTo = (path: string) => (): void => navigate(path);
const keyed = (action: Action): PaletteCommand => ({ ...action, key: action.label });

function commandsFor<Item extends { id: string }>(
  items: Item[] | undefined,
  actionsOf: (item: Item) => (Action | null | false)[],
  hintOf?: (item: Item) => string | null,
): PaletteCommand[] {
  return (items ?? []).flatMap((item) =>
    actionsOf(item).flatMap((action) =>
      action ? { key: `${action.label} ${item.id}`, hint: hintOf?.(item), ...action } : [],
    ),
  );
}

const FLEET_ACTIONS = [RUN_ROUND, NEW_TASK, LINK_MACHINE, ADD_ROLE, ADD_WEBHOOK, NEW_TOKEN];
const BROWSER_ACTIONS = [
  ...THEMES.map(({ value, label }) => ({ label: `${label} theme`, icon: SunMoon, run: () => chosenTheme.set(value) })),
  SIGN_OUT,
];

const GROUPS: Group[] = [
  {
    heading: 'Go to',
    unprompted: DESTINATIONS.length,
    commands: () =>
      DESTINATIONS.map(({ path, title, icon }) => ({
        key: title,
        label: title,
        alias: 'go to open',
        icon,
        run: goTo(path),
      })),
  },
  {
    heading: 'Waiting for room',
    unprompted: 3,
    commands: ({ tasks, isOwner }) =>
      commandsFor(
        tasks,
        (task) => [isOwner && startNow(task)],
        ({ machine }) => machine,
      ),
  },
  {
    heading: 'Actions',
    unprompted: Infinity,
    commands: ({ isOwner, shownUntil }) =>
      [...(isOwner ? FLEET_ACTIONS : []), ...(shownUntil ? [markAsSeen(shownUntil)] : []), ...BROWSER_ACTIONS].map(
        keyed,
      ),
  },
  {
    heading: 'Accounts',
    unprompted: 0,
    commands: ({ accounts, isOwner }) =>
      commandsFor(
        accounts,
        (account) => [
          { label: 'Open', subject: accountName(account), icon: ACCOUNTS.icon, run: goTo(accountPath(account.id)) },
          isOwner && holdOrRelease(account),
          isOwner && rename(account),
        ],
        ({ email }) => email,
      ),
  },
  {
    heading: 'Machines',
    unprompted: 0,
    commands: ({ machines, isOwner }) =>
      commandsFor(isOwner ? machines : [], (machine) => [drainOrResume(machine), removeMachine(machine)]),
  },
  {
    heading: 'Leads',
    unprompted: 0,
    commands: ({ leads }) =>
      commandsFor(leads, (lead) => [
        lead.unreadWakes > 0 && {
          label: 'Unread wakes for',
          subject: lead.name,
          icon: Bell,
          run: () => openWakes(lead),
        },
      ]),
  },
  {
    heading: 'Settings',
    unprompted: 0,
    commands: ({ isOwner, roles = {}, webhooks, tokens }) =>
      isOwner
        ? [
            ...commandsFor(
              Object.keys(roles).map((id) => ({ id })),
              ({ id }) => [editRole(id), removeRole(id)],
              () => 'role',
            ),
            ...commandsFor(
              webhooks,
              (webhook) => [testWebhook(webhook), removeWebhook(webhook)],
              () => 'webhook',
            ),
            ...commandsFor(
              tokens,
              (token) => [revokeToken(token)],
              () => 'token',
            ),
          ]
        : [],
  },
  {
    heading: 'Tasks',
    unprompted: 0,
    commands: ({ tasks, isOwner }) =>
      commandsFor(
        tasks,
        (task) => [
          {
            label: 'Open',
            subject: task.title,
            icon: markOf(task.condition).icon,
            alias: `${task.id} ${task.reason ?? ''}`,
            run: goTo(taskPath(task.id)),
          },
          isOwner && stop(task),
          isOwner && retry(task),
        ],
        ({ machine }) => machine,
      ),
  },
];

function namesIn({ accounts = [], machines = [], leads = [], tokens = [], roles = {} }: PaletteData): Set<string> {
  const named = [...accounts, ...machines, ...leads, ...tokens].map(({ name }) => name);
  return new Set([...named, ...Object.keys(roles)].map((name) => name.toLowerCase()));
}

export function findCommands(fleet: PaletteData, search: string): { heading: string; commands: PaletteCommand[] }[] {
  const names = namesIn(fleet);
  return GROUPS.flatMap(({ heading, unprompted, commands }) => {
    const textOf = ({ label, subject = '', hint, alias = '' }: PaletteCommand): string =>
      `${label} ${subject} ${hint ?? ''} ${alias}`;
    const found = search.trim()
      ? closestFirst(commands(fleet), textOf, { search, names }).slice(0, MOST_FOUND)
      : unprompted > 0
        ? commands(fleet).slice(0, unprompted)
        : [];
    return found.length > 0 ? [{ heading, commands: found }] : [];
  });
}
