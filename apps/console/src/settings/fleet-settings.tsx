import type { HarnessName, Settings } from '@leeway/protocol';
import type { ComponentProps, ReactNode } from 'react';
import { Checkbox, Input, Select } from '../ui/fields.js';
import { HARNESS_NAMES } from '../words.js';
import { HireFields, hirePatch } from './hire-fields.js';
import { SettingForm } from './setting.js';

interface Props {
  settings: Settings;
}

/** The hub knows each setting's range, and names it when it refuses. */
function Amount(props: ComponentProps<typeof Input>): ReactNode {
  return <Input type="number" min={0} step="any" required {...props} />;
}

export function Warnings({ settings: { usage, rounds } }: Props): ReactNode {
  return (
    <SettingForm
      title="Warnings"
      about="A lead hears once when an account it uses is on pace to run out."
      patch={({ hours, percent, minutes }) => ({
        usage: { runOutWarningHours: Number(hours), minimumPercentUsed: Number(percent) },
        rounds: { everyMinutes: Number(minutes) },
      })}
    >
      <div className="field-row">
        <Amount
          label="Hours before reset"
          hint="Warn if it would run out at least this early."
          name="hours"
          defaultValue={usage.runOutWarningHours}
        />
        <Amount
          label="Minimum used (%)"
          hint="Stay quiet until this much is gone."
          name="percent"
          defaultValue={usage.minimumPercentUsed}
        />
        <Amount
          label="Minutes between rounds"
          hint="A new reading is checked at once."
          name="minutes"
          defaultValue={rounds.everyMinutes}
        />
      </div>
    </SettingForm>
  );
}

export function Hires({ settings: { fleet, tasks } }: Props): ReactNode {
  return (
    <SettingForm
      title="Hires"
      about="The fleet’s default, for a hire whose request and role leave the choice open."
      patch={(filled) => ({
        fleet: { preferredHarness: filled.preferred as HarnessName, default: hirePatch(filled) },
        tasks: { maxAttempts: Number(filled.attempts) },
      })}
    >
      <HireFields defaults={fleet.default} />
      <div className="field-row">
        <Select
          label="Preferred harness"
          hint="Taken unless its best account is running out."
          name="preferred"
          options={HARNESS_NAMES}
          defaultValue={fleet.preferredHarness}
        />
        <Amount
          label="Attempts for a task"
          hint="Counting each hand-on after a limit."
          name="attempts"
          defaultValue={tasks.maxAttempts}
        />
      </div>
    </SettingForm>
  );
}

export function Planner({ settings: { planner } }: Props): ReactNode {
  return (
    <SettingForm
      title="Planner"
      about="A small model refines each batch’s estimates. Work never waits for it."
      patch={({ enabled }) => ({ planner: { enabled: enabled !== undefined } })}
    >
      <Checkbox
        label="Ask a small model about each batch"
        hint="It sees only titles and instructions. When off, the rules’ estimates stand."
        name="enabled"
        defaultChecked={planner.enabled}
      />
    </SettingForm>
  );
}

export function Retention({ settings: { retention } }: Props): ReactNode {
  return (
    <SettingForm
      title="Retention"
      about="How many days the hub keeps each."
      patch={({ history, logs, tasks }) => ({
        retention: { historyDays: Number(history), logDays: Number(logs), taskDays: Number(tasks) },
      })}
    >
      <div className="field-row">
        <Amount label="Usage history" name="history" defaultValue={retention.historyDays} />
        <Amount label="Logs" name="logs" defaultValue={retention.logDays} />
        <Amount label="Ended tasks" name="tasks" defaultValue={retention.taskDays} />
      </div>
    </SettingForm>
  );
}
