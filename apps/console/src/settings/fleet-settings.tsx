import type { Settings } from '@leeway/protocol';
import type { ReactNode } from 'react';
import { Checkbox, Input, type InputProps, Select } from '../ui/fields.js';
import { HARNESS_TITLES } from '../words.js';
import { HireFields } from './hire-fields.js';
import { SettingForm } from './setting.js';
import { SettingsFaults } from './settings-faults.js';

interface Props {
  settings: Settings;
}

/** The hub knows each setting's range, and names it when it refuses. */
function Amount(props: InputProps): ReactNode {
  return <Input type="number" step="any" required {...props} />;
}

export function Warnings({ settings: { usage, rounds, forecast } }: Props): ReactNode {
  return (
    <SettingForm title="Warnings" about="A lead hears once when an account it uses is on pace to run out.">
      <div className="field-row">
        <Amount
          label="Hours before reset"
          hint="Warn if it would run out at least this early."
          name="usage.runOutWarningHours"
          given={usage.runOutWarningHours}
        />
        <Amount
          label="Minimum used (%)"
          hint="Stay quiet until this much is gone."
          name="usage.minimumPercentUsed"
          given={usage.minimumPercentUsed}
        />
        <Amount
          label="Minutes between rounds"
          hint="A new reading is checked at once."
          name="rounds.everyMinutes"
          given={rounds.everyMinutes}
        />
      </div>
      <Checkbox
        label="Follow each account’s weekly rhythm"
        hint="Forecasts use its past weeks, where it has enough."
        name="forecast.rhythm"
        given={forecast.rhythm}
      />
    </SettingForm>
  );
}

export function DailyDigest({ settings: { digest } }: Props): ReactNode {
  return (
    <SettingForm title="Daily digest" about="When it goes to the webhooks that ask for it.">
      <div className="field-row">
        <Input label="Time of day" name="digest.at" type="time" required given={digest.at} />
        <Input
          label="Time zone"
          name="digest.timeZone"
          placeholder="The hub’s own"
          suggestions={[new Intl.DateTimeFormat().resolvedOptions().timeZone]}
          given={digest.timeZone}
        />
      </div>
    </SettingForm>
  );
}

export function Hires({ settings: { fleet, tasks } }: Props): ReactNode {
  return (
    <SettingForm title="Hires" about="The fleet’s default, for a hire whose request and role leave the choice open.">
      <HireFields under="fleet.default." given={fleet.default} />
      <SettingsFaults />
      <div className="field-row">
        <Select
          label="Preferred harness"
          hint="Taken unless its best account is running out."
          name="fleet.preferredHarness"
          options={HARNESS_TITLES}
          given={fleet.preferredHarness}
        />
        <Amount
          label="Attempts for a task"
          hint="Counting each hand-on after a limit."
          name="tasks.maxAttempts"
          given={tasks.maxAttempts}
        />
      </div>
    </SettingForm>
  );
}

export function Planner({ settings: { planner } }: Props): ReactNode {
  return (
    <SettingForm title="Planner" about="A small model refines each batch’s estimates. Work never waits for it.">
      <Checkbox
        label="Ask a small model about each batch"
        hint="It sees only titles and instructions. When off, the rules’ estimates stand."
        name="planner.enabled"
        given={planner.enabled}
      />
    </SettingForm>
  );
}

export function Retention({ settings: { retention } }: Props): ReactNode {
  return (
    <SettingForm title="Retention" about="How many days the hub keeps each.">
      <div className="field-row">
        <Amount label="Usage history" name="retention.historyDays" given={retention.historyDays} />
        <Amount label="Logs" name="retention.logDays" given={retention.logDays} />
        <Amount label="Ended tasks" name="retention.taskDays" given={retention.taskDays} />
      </div>
    </SettingForm>
  );
}
