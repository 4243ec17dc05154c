import type { HarnessName, Settings } from '@leeway/protocol';
import { HARNESS_NAMES } from '@leeway/protocol/harnesses';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { usageQuery } from '../hub/queries.js';
import { Input } from '../ui/fields.js';
import { HARNESS_TITLES, planWords } from '../words.js';
import { SettingForm } from './setting.js';

export function PlanWeights({ weights }: { weights: Settings['planWeights'] }): ReactNode {
  const accounts = useQuery(usageQuery).data?.accounts ?? [];

  /** A plan that an account reports gets a field even before it has a weight. */
  function plansOf(harness: HarnessName): [string, number | undefined][] {
    const reported = accounts.flatMap((account) => (account.harness === harness && account.plan) || []);
    const known = new Map(Object.entries(weights[harness]));
    return [...new Set([...known.keys(), ...reported])].map((plan) => [plan, known.get(plan)]);
  }

  return (
    <SettingForm
      title="Plan weights"
      about="How large each plan is beside the others of its harness. Clear one to go back to its default."
    >
      {HARNESS_NAMES.map((harness) => (
        <div key={harness} className="field-row">
          {plansOf(harness).map(([plan, weight]) => (
            <Input
              key={plan}
              label={`${HARNESS_TITLES[harness]} ${planWords(plan)}`}
              name={`planWeights.${harness}.${plan}`}
              type="number"
              step="any"
              placeholder="Default"
              given={weight}
            />
          ))}
        </div>
      ))}
    </SettingForm>
  );
}
