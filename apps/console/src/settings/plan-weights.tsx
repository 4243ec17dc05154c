import type { HarnessName, Settings } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { usageQuery } from '../hub/queries.js';
import { Input } from '../ui/fields.js';
import type { Filled } from '../ui/form.js';
import { HARNESS_NAMES, HARNESSES, planWords } from '../words.js';
import { SettingForm } from './setting.js';

export function PlanWeights({ weights }: { weights: Settings['planWeights'] }): ReactNode {
  const accounts = useQuery(usageQuery).data?.accounts ?? [];

  /** A plan that an account reports gets a field even before it has a weight. */
  function plansOf(harness: HarnessName): string[] {
    const reported = accounts.flatMap((account) => (account.harness === harness && account.plan) || []);
    return [...new Set([...Object.keys(weights[harness]), ...reported])];
  }

  function weightsOf(harness: HarnessName, filled: Filled): Record<string, number | null> {
    return Object.fromEntries(
      plansOf(harness).map((plan) => {
        const weight = filled[`${harness} ${plan}`];
        return [plan, weight === undefined ? null : Number(weight)];
      }),
    );
  }

  return (
    <SettingForm
      title="Plan weights"
      about="How large each plan is beside the others of its harness. Clear one to go back to its default."
      patch={(filled) => ({ planWeights: { claude: weightsOf('claude', filled), codex: weightsOf('codex', filled) } })}
    >
      {HARNESSES.map((harness) => (
        <div key={harness} className="field-row">
          {plansOf(harness).map((plan) => (
            <Input
              key={`${plan} ${weights[harness][plan] ?? ''}`}
              label={`${HARNESS_NAMES[harness]} ${planWords(plan)}`}
              name={`${harness} ${plan}`}
              type="number"
              step="any"
              placeholder="Default"
              defaultValue={weights[harness][plan]}
            />
          ))}
        </div>
      ))}
    </SettingForm>
  );
}
