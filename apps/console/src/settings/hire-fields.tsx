import type { HarnessName, HireDefaults } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { usageQuery } from '../hub/queries.js';
import { Input, Select } from '../ui/fields.js';
import type { Filled } from '../ui/form.js';
import { HARNESS_NAMES } from '../words.js';

/** The three choices that a task, a role and the fleet's default share. */
export function HireFields({ defaults = {} }: { defaults?: HireDefaults }): ReactNode {
  const labels = useQuery(usageQuery).data?.accounts.map(({ label }) => label) ?? [];
  return (
    <div className="field-row">
      <Select
        label="Harness"
        name="harness"
        options={{ '': 'Either', ...HARNESS_NAMES }}
        defaultValue={defaults.harness}
      />
      <Input label="Model" name="model" placeholder="Default" defaultValue={defaults.model} />
      <Input
        label="Account"
        name="account"
        placeholder="By rank"
        suggestions={labels}
        defaultValue={defaults.account}
      />
    </div>
  );
}

/** In a merge patch, null clears a choice. */
export function hirePatch({ harness, model, account }: Filled): {
  [Key in keyof HireDefaults]: HireDefaults[Key] | null;
} {
  return { harness: (harness as HarnessName | undefined) ?? null, model: model ?? null, account: account ?? null };
}
