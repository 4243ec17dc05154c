import type { HireDefaults } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { usageQuery } from '../hub/queries.js';
import { Input, Select } from '../ui/fields.js';
import { HARNESS_TITLES } from '../words.js';

/** The three choices that a task, a role and the fleet's default share. `under` goes before each field's name. */
export function HireFields({ given = {}, under = '' }: { given?: HireDefaults; under?: string }): ReactNode {
  const names = useQuery(usageQuery).data?.accounts.map(({ name }) => name) ?? [];
  return (
    <div className="field-row">
      <Select
        label="Harness"
        name={`${under}harness`}
        options={{ '': 'Either', ...HARNESS_TITLES }}
        given={given.harness}
      />
      <Input label="Model" name={`${under}model`} placeholder="Default" given={given.model} />
      <Input label="Account" name={`${under}account`} placeholder="By rank" suggestions={names} given={given.account} />
    </div>
  );
}
