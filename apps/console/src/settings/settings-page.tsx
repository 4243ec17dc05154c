import './settings.css';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { settingsQuery, useIsOwner } from '../hub/queries.js';
import { SETTINGS } from '../shell/destinations.js';
import { Loaded, Page } from '../ui/page.js';
import { DailyDigest, Hires, Planner, Retention, Warnings } from './fleet-settings.js';
import { PlanWeights } from './plan-weights.js';
import { Roles } from './roles.js';
import { ThisBrowser } from './this-browser.js';
import { Tokens } from './tokens.js';
import { Webhooks } from './webhooks.js';

export function SettingsPage(): ReactNode {
  const isOwner = useIsOwner();
  return (
    <Page
      title={SETTINGS.title}
      summary={isOwner ? 'These apply to the whole fleet.' : 'Only the owner can change these.'}
    >
      <Loaded query={useQuery(settingsQuery)}>
        {(settings) => (
          <>
            <Warnings settings={settings} />
            <PlanWeights weights={settings.planWeights} />
            <Hires settings={settings} />
            <Roles roles={settings.roles} />
            <Planner settings={settings} />
            <Retention settings={settings} />
            <DailyDigest settings={settings} />
            {isOwner && <Webhooks />}
            {isOwner && <Tokens />}
          </>
        )}
      </Loaded>
      <ThisBrowser />
    </Page>
  );
}
